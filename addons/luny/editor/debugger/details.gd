@tool
extends HSplitContainer
## One behaviour of the running game: its variables, its timers, states and tasks, and its recent events.

signal line_requested(path: String, line: int)
signal variable_edited(id: int, variable: String, value: Variant)

const Table := preload("table.gd")
const Variables := preload("variables.gd")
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
## The opacity of a result from an earlier frame.
const DIMMED := 0.4

var _variables := Variables.new("Variable")
var _routines := Table.new({"Timers, states and tasks": 0, "Status": 84})
var _events := Table.new({"Frame": 60, "Event": 0, "Line": 44})
var _id := 0


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	var rest := TabContainer.new()
	rest.size_flags_horizontal = SIZE_EXPAND_FILL
	rest.size_flags_stretch_ratio = 1.1
	_routines.name = "Running"
	_events.name = "Events"
	add_child(_variables)
	add_child(rest)
	rest.add_child(_routines)
	rest.add_child(_events)
	_events.hide_folding = true
	_variables.variable_edited.connect(_on_variable_edited)
	for table: Table in [_variables, _routines, _events]:
		table.line_requested.connect(line_requested.emit)


## An empty dictionary clears the tables.
func show_behaviour(behaviour: Dictionary) -> void:
	_id = behaviour.get("id", 0)
	_variables.show_variables(str(_id), behaviour.get("variables", []), behaviour.get("locals", []))
	for table: Table in [_routines, _events]:
		table.begin()
	for routine: Dictionary in behaviour.get("routines", []):
		_show_routine(routine)
	var notes: Array = behaviour.get("notes", [])
	for index: int in notes.size():
		var note: Dictionary = notes[-1 - index]
		var text: String = note.text if note.times == 1 else "%s (%d times)" % [note.text, note.times]
		var texts: PackedStringArray = [str(int(note.frame)), text, str(note.line)]
		_events.link(_events.row(str(index), texts), note.file, note.line)
	for table: Table in [_routines, _events]:
		table.finish()


func _show_routine(routine: Dictionary) -> void:
	var key := "%s %s %d" % [routine.family, routine.name, routine.line]
	var item := _routines.row(key, [routine.name if routine.name else routine.family])
	_routines.link(item, routine.file, routine.line)
	item.set_icon(0, Widgets.icon(FAMILY_ICONS.get(routine.family, &"Timer")))
	item.set_tooltip_text(0, "%s, line %d, time scale %s" % [routine.family, routine.line, routine.scale])
	var has_bar: bool = routine.progress != null and routine.state != "Stopped"
	item.set_cell_mode(1, TreeItem.CELL_MODE_CUSTOM)
	item.set_custom_draw_callback(1, _draw_bar)
	item.set_metadata(1, routine.progress if has_bar else 0.0)
	item.set_text(
		1, "%.1f left" % routine.remaining if has_bar and routine.state == "Running" else routine.state
	)
	if routine.all_states:
		_show_states(key, routine, item)
	else:
		_show_tasks(key, routine.tasks, item)


## A state unfolds when it is entered, and folds when it is left.
func _show_states(key: String, machine: Dictionary, machine_row: TreeItem) -> void:
	var parents: Array[TreeItem] = [machine_row]
	var tasks: Dictionary[String, Array] = {}
	for task: Dictionary in machine.tasks:
		tasks.get_or_add(task.part, []).append(task)
	for state: Dictionary in machine.all_states:
		var own_key := "%s state %s" % [key, state.name]
		parents.resize(int(state.depth) + 1)
		var item := _routines.row(own_key, [state.name, "Active" if state.active else ""], parents[-1])
		item.set_custom_color(0, Widgets.color(&"accent_color" if state.active else &"font_disabled_color"))
		item.set_custom_color(1, Widgets.color(&"accent_color"))
		if item.get_metadata(0) != state.active:
			item.set_metadata(0, state.active)
			item.collapsed = not state.active
		_routines.link(item, state.file, state.line)
		parents.append(item)
		_show_tasks(own_key, tasks.get(str(state.part), []), item)
		for index: int in state.transitions.size():
			var way: Dictionary = state.transitions[index]
			var rest: String = "" if way.remaining == null else "%.1f left" % way.remaining
			var texts: PackedStringArray = ["→ %s %s" % [way.target, way.cause], rest]
			_routines.link(_routines.row("%s way %d" % [own_key, index], texts, item), way.file, way.line)


func _show_tasks(key: String, tasks: Array, parent: TreeItem) -> void:
	var parents: Array[TreeItem] = [parent]
	for index: int in tasks.size():
		var task: Dictionary = tasks[index]
		var status: String = task.status if task.status else ""
		var holds_tasks: bool = index + 1 < tasks.size() and tasks[index + 1].depth > task.depth
		# The text of a script's own task is only its call.
		var is_composite: bool = holds_tasks and task.label != "task"
		var title: String = task.label if is_composite or not task.text else task.text
		parents.resize(mini(task.depth + 1, parents.size()))
		var item := _routines.row("%s task %d" % [key, index], [title, status], parents[-1])
		var color := Widgets.color(STATUS_COLORS.get(status, &"font_color"))
		item.set_custom_color(1, Color(color, DIMMED) if task.is_old else color)
		item.set_tooltip_text(0, "%s\nline %d, %s" % [task.text, task.line, task.part])
		_routines.link(item, task.file, task.line)
		parents.append(item)


func _draw_bar(item: TreeItem, cell: Rect2) -> void:
	cell.size.x *= clampf(item.get_metadata(1), 0, 1)
	_routines.draw_rect(cell.grow_individual(0, -2, 0, -2), Color(Widgets.color(&"accent_color"), 0.4))


func _on_variable_edited(variable: String, value: Variant) -> void:
	variable_edited.emit(_id, variable, value)
