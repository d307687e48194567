@tool
extends Tree
## A tree that is filled again and again, and keeps the selection, folding and editing of rows that stay.

signal line_requested(path: String, line: int)

const Widgets := preload("../widgets.gd")

var _rows: Dictionary[String, TreeItem] = {}
var _stale: Dictionary[String, TreeItem] = {}
## The latest row under each parent.
var _last: Dictionary[TreeItem, TreeItem] = {}


## A width of 0 shares the room that the others leave.
func _init(widths: Dictionary[String, int]) -> void:
	columns = widths.size()
	column_titles_visible = true
	hide_root = true
	scroll_horizontal_enabled = false
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	for column: int in columns:
		var title: String = widths.keys()[column]
		set_column_title(column, title)
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_clip_content(column, true)
		set_column_expand(column, widths[title] == 0)
		set_column_custom_minimum_width(column, Widgets.scaled(widths[title]))
	add_theme_constant_override(&"v_separation", 0)
	create_item()
	item_activated.connect(_on_activated)


## Starts a filling. Every row that is not named again before `finish` goes.
func begin() -> void:
	_stale = _rows
	_rows = {}
	_last.clear()


## The next row under `parent`, with these texts.
func row(key: String, texts: PackedStringArray, parent: TreeItem = get_root()) -> TreeItem:
	var item: TreeItem = _stale.get(key)
	if item and item.get_parent() == parent:
		_stale.erase(key)
	else:
		item = create_item(parent)
	var previous: TreeItem = _last.get(parent)
	if previous and item.get_prev() != previous:
		item.move_after(previous)
	elif not previous and item.get_prev():
		item.move_before(parent.get_first_child())
	_last[parent] = item
	_rows[key if key not in _rows else str(item.get_instance_id())] = item
	for column: int in texts.size():
		item.set_text(column, texts[column])
		# Otherwise a short text is cut with no mark, and a number reads as another.
		item.set_text_overrun_behavior(column, TextServer.OVERRUN_TRIM_ELLIPSIS_FORCE)
	return item


func finish() -> void:
	for item: Variant in _stale.values():
		# A row takes those under it along.
		if is_instance_valid(item):
			item.free()
	_stale = {}
	_last.clear()


## Makes a double click on the row lead there.
func link(item: TreeItem, path: String, line: int) -> void:
	item.set_meta(&"place", [path, line])


## Makes the first cell a check box.
func set_switch(item: TreeItem, is_on: bool) -> void:
	item.set_cell_mode(0, TreeItem.CELL_MODE_CHECK)
	item.set_editable(0, true)
	item.set_checked(0, is_on)


func _on_activated() -> void:
	var place: Array = get_selected().get_meta(&"place", []) if get_selected() else []
	if place:
		line_requested.emit(place[0], place[1])
