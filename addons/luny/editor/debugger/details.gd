@tool
extends HSplitContainer
## One behaviour of the running game: its variables, its timers, states and tasks, and its recent events.

signal line_requested(path: String, line: int)
signal variable_edited(id: int, variable: String, value: Variant)

const Table := preload("table.gd")
const Widgets := preload("../widgets.gd")

const FAMILY_ICONS: Dictionary[String, StringName] = {
	"state machine": &"AnimationTree",
	"behaviour tree": &"FileTree",
}
const STATUS_COLORS: Dictionary[String, StringName] = {
	"Running": &"warning_color",
	"Success": &"success_color",
	"Failure": &"error_color",
}
## How many numbers make up a value of each type.
const SIZES: Dictionary[int, int] = {TYPE_FLOAT: 1, TYPE_VECTOR2: 2, TYPE_VECTOR3: 3, TYPE_COLOR: 4}

var _variables := Table.new({"Variable": 0, "Value": 0})
var _routines := Table.new({"Timers, states and tasks": 0, "Status": 84})
var _events := Table.new({"Frame": 60, "Event": 0, "Line": 44})
var _id := 0
var _path := ""


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	var rest := TabContainer.new()
	rest.size_flags_horizontal = SIZE_EXPAND_FILL
	rest.size_flags_stretch_ratio = 1.6
	_routines.name = "Running"
	_events.name = "Events"
	add_child(_variables)
	add_child(rest)
	rest.add_child(_routines)
	rest.add_child(_events)
	for table: Table in [_variables, _events]:
		table.hide_folding = true
	_variables.item_edited.connect(_on_variable_edited)
	_routines.line_requested.connect(line_requested.emit)
	_events.line_requested.connect(line_requested.emit)


## An empty dictionary clears the tables.
func show_behaviour(behaviour: Dictionary) -> void:
	_id = behaviour.get("id", 0)
	_path = behaviour.get("script", "")
	for table: Table in [_variables, _routines, _events]:
		table.begin()
	for variable: Dictionary in behaviour.get("variables", []):
		var item := _variables.row("%d %s" % [_id, variable.name], [variable.name, variable.text])
		item.set_editable(1, variable.has("value"))
		item.set_metadata(1, variable.get("value"))
	for routine: Dictionary in behaviour.get("routines", []):
		_show_routine(routine)
	var notes: Array = behaviour.get("notes", [])
	for index: int in notes.size():
		var note: Dictionary = notes[-1 - index]
		var text: String = note.text if note.times == 1 else "%s (%d times)" % [note.text, note.times]
		var texts: PackedStringArray = [str(int(note.frame)), text, str(note.line)]
		_events.link(_events.row(str(index), texts), _path, note.line)
	for table: Table in [_variables, _routines, _events]:
		table.finish()


## What `text` means for a variable that holds `former`. Null if it is not of that type.
static func parse(text: String, former: Variant) -> Variant:
	var type := typeof(former)
	if type == TYPE_STRING:
		return text
	var word := text.strip_edges()
	if word in ["true", "false"]:
		return word == "true" if type in [TYPE_NIL, TYPE_BOOL] else null
	var numbers: Array[float] = []
	for part: String in word.get_slice("(", word.count("(")).trim_suffix(")").split(","):
		if not part.strip_edges().is_valid_float() or not is_finite(part.to_float()):
			return text if type == TYPE_NIL else null
		numbers.append(part.to_float())
	if type != TYPE_NIL and SIZES.get(type) != numbers.size():
		return null
	return _from_numbers(numbers)


static func _from_numbers(numbers: Array[float]) -> Variant:
	match numbers.size():
		1:
			return numbers[0]
		2:
			return Vector2(numbers[0], numbers[1])
		3:
			return Vector3(numbers[0], numbers[1], numbers[2])
		4:
			return Color(numbers[0], numbers[1], numbers[2], numbers[3])
	return null


func _show_routine(routine: Dictionary) -> void:
	var key := "%s %s %d" % [routine.family, routine.name, routine.line]
	var item := _routines.row(key, [routine.name if routine.name else routine.family])
	_routines.link(item, _path, routine.line)
	item.set_icon(0, Widgets.icon(FAMILY_ICONS.get(routine.family, &"Timer")))
	item.set_tooltip_text(0, "%s, line %d, time scale %s" % [routine.family, routine.line, routine.scale])
	var has_bar: bool = routine.progress != null and routine.state != "Stopped"
	item.set_cell_mode(1, TreeItem.CELL_MODE_CUSTOM)
	item.set_custom_draw_callback(1, _draw_bar)
	item.set_metadata(1, routine.progress if has_bar else 0.0)
	item.set_text(
		1, "%.1f left" % routine.remaining if has_bar and routine.state == "Running" else routine.state
	)
	var parent := item
	for state: String in routine.states:
		parent = _routines.row("%s state %s" % [key, state], [state, "Active"], parent)
		parent.set_custom_color(1, Widgets.color(&"accent_color"))
		_routines.link(parent, _path, routine.line)
	_show_tasks(key, routine.tasks, item)


func _show_tasks(key: String, tasks: Array, routine_row: TreeItem) -> void:
	var parents: Array[TreeItem] = [routine_row]
	for index: int in tasks.size():
		var task: Dictionary = tasks[index]
		var status: String = task.status if task.status else ""
		var holds_tasks: bool = index + 1 < tasks.size() and tasks[index + 1].depth > task.depth
		var title: String = task.label if holds_tasks or not task.text else task.text
		parents.resize(mini(task.depth + 1, parents.size()))
		var item := _routines.row("%s task %d" % [key, index], [title, status], parents[-1])
		item.set_custom_color(1, Widgets.color(STATUS_COLORS.get(status, &"font_color")))
		item.set_tooltip_text(0, "%s\nline %d, %s" % [task.text, task.line, task.part])
		_routines.link(item, _path, task.line)
		parents.append(item)


func _draw_bar(item: TreeItem, cell: Rect2) -> void:
	cell.size.x *= clampf(item.get_metadata(1), 0, 1)
	_routines.draw_rect(cell.grow_individual(0, -2, 0, -2), Color(Widgets.color(&"accent_color"), 0.4))


func _on_variable_edited() -> void:
	var item := _variables.get_edited()
	var former: Variant = item.get_metadata(1)
	var value: Variant = parse(item.get_text(1), former)
	if value != null:
		variable_edited.emit(_id, item.get_text(0), value)
		return
	var refusal := '"%s" is not a %s.' % [item.get_text(1), type_string(typeof(former))]
	EditorInterface.get_editor_toaster().push_toast(refusal, EditorToaster.SEVERITY_WARNING)
