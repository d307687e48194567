@tool
extends "table.gd"
## Variables, their values, and who last changed them. A double click edits one, or leads to that line.

signal variable_edited(variable: String, value: Variant)

## How many numbers make up a value of each type.
const SIZES: Dictionary[int, int] = {TYPE_FLOAT: 1, TYPE_VECTOR2: 2, TYPE_VECTOR3: 3, TYPE_COLOR: 4}
const EXAMPLES: Dictionary[int, String] = {
	TYPE_BOOL: "true or false",
	TYPE_FLOAT: "a number such as 2.5",
	TYPE_VECTOR2: "a vector such as (1, 2)",
	TYPE_VECTOR3: "a vector such as (1, 2, 3)",
	TYPE_COLOR: "a colour such as (1, 0.5, 0, 1)",
}
const VALUE := 1
const CHANGE := 2


func _init(title: String) -> void:
	super({title: 0, "Value": 0, "Changed by": 0})
	for column: int in columns:
		set_column_expand_ratio(column, 3 if column else 2)
	item_edited.connect(_on_edited)


## `owner_key` tells one behaviour's rows from another's.
func show_variables(owner_key: String, variables: Array, locals: Array = []) -> void:
	begin()
	for variable: Dictionary in variables:
		var item := _show_value(owner_key, variable, get_root())
		# An editable cell would open at the first click, and the second would close it or undo the selection.
		item.set_meta(&"can_edit", variable.has("value"))
		item.set_meta(&"is_whole", variable.get("is_whole", false))
		item.set_metadata(VALUE, variable.get("value"))
		_show_change(item, variable.get("change", {}))
	for local: Dictionary in locals:
		_show_value(owner_key + " local", local, get_root())
	finish()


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


## A list or map starts folded, with its items below it.
func _show_value(parent_key: String, value: Dictionary, parent: TreeItem) -> TreeItem:
	var key := "%s %s" % [parent_key, value.name]
	var item := row(key, [value.name, value.text], parent)
	if item.get_child_count() == 0:
		item.collapsed = true
	for inner: Dictionary in value.items:
		_show_value(key, inner, item)
	return item


func _show_change(item: TreeItem, change: Dictionary) -> void:
	var text: String = change.get("node", "")
	item.set_meta(&"place", [])
	if change.get("file"):
		text = "%s:%d %s" % [change.file.get_file(), change.line, text]
		link(item, change.file, change.line)
	item.set_text(CHANGE, "outside" if change and not text else text)


func _on_activated() -> void:
	var item := get_selected()
	if item and item.get_meta(&"can_edit", false) and get_selected_column() != CHANGE:
		item.select(VALUE)
		# The click that is being handled would take the focus back.
		edit_selected.call_deferred(true)
	else:
		super()


func _on_edited() -> void:
	var item := get_edited()
	var former: Variant = item.get_metadata(VALUE)
	var value: Variant = parse(item.get_text(VALUE), former)
	var is_whole: bool = item.get_meta(&"is_whole") and former is float
	if value != null and not (is_whole and value != floorf(value)):
		variable_edited.emit(item.get_text(0), value)
		return
	var wanted: String = "a whole number" if is_whole else EXAMPLES.get(typeof(former), "a value")
	var refusal := '"%s" is not %s.' % [item.get_text(VALUE), wanted]
	EditorInterface.get_editor_toaster().push_toast(refusal, EditorToaster.SEVERITY_WARNING)
