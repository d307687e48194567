@tool
extends HBoxContainer
## Finds and replaces plain text.

const Widgets := preload("../widgets.gd")

var code: CodeEdit:
	set(value):
		if is_instance_valid(code) and code != value:
			code.set_search_text("")
		code = value
		_mark()

var _wanted := Widgets.field(self, "Find")
var _count := Label.new()
var _match_case := CheckBox.new()
var _replacement: LineEdit


func _init() -> void:
	hide()
	add_child(_count)
	Widgets.flat_button(self, "Previous", find.bind(-1), "Shift+F3")
	Widgets.flat_button(self, "Next", find.bind(1), "F3")
	_match_case.text = "Match Case"
	add_child(_match_case)
	_replacement = Widgets.field(self, "Replace with")
	Widgets.flat_button(self, "Replace", replace)
	Widgets.flat_button(self, "All", replace_all, "Replace every match")
	Widgets.flat_button(self, "Close", close, "Escape")
	_wanted.keep_editing_on_text_submit = true
	_wanted.text_changed.connect(find.bind(0).unbind(1))
	_wanted.text_submitted.connect(find.bind(1).unbind(1))
	_replacement.text_submitted.connect(replace.unbind(1))
	_match_case.toggled.connect(find.bind(0).unbind(1))


func open() -> void:
	show()
	if code.has_selection(0) and "\n" not in code.get_selected_text(0):
		_wanted.text = code.get_selected_text(0)
	_wanted.grab_focus()
	_wanted.select_all()
	_mark()


func close() -> void:
	hide()
	_mark()
	code.grab_focus()


## Selects the next match for 1, the one before for -1, and for 0 one that starts at the caret too.
func find(direction: int) -> void:
	_mark()
	var matches := _matches()
	if matches.is_empty():
		return
	var here := Vector2i(code.get_caret_line(), code.get_caret_column())
	if code.has_selection(0):
		here = Vector2i(code.get_selection_from_line(), code.get_selection_from_column())
	var passes_here := direction > 0 and code.has_selection(0)
	var index := matches.bsearch(here, not passes_here) + mini(direction, 0)
	var found := matches[posmod(index, matches.size())]
	code.remove_secondary_carets()
	code.select(found.x, found.y, found.x, found.y + _wanted.text.length())
	code.adjust_viewport_to_caret()


func replace() -> void:
	var selected := code.get_selected_text(0)
	if selected.length() == _wanted.text.length() and _index_in(selected, 0) == 0:
		code.insert_text_at_caret(_replacement.text, 0)
	find(1)


func replace_all() -> void:
	var matches := _matches()
	matches.reverse()
	code.begin_complex_operation()
	for found: Vector2i in matches:
		code.remove_text(found.x, found.y, found.x, found.y + _wanted.text.length())
		code.insert_text(_replacement.text, found.x, found.y)
	code.end_complex_operation()
	_mark()


## The line and column of each.
func _matches() -> Array[Vector2i]:
	var matches: Array[Vector2i] = []
	for line: int in code.get_line_count():
		var column := _index_in(code.get_line(line), 0)
		while column >= 0:
			matches.append(Vector2i(line, column))
			column = _index_in(code.get_line(line), column + _wanted.text.length())
	return matches


func _index_in(line: String, from: int) -> int:
	return line.find(_wanted.text, from) if _match_case.button_pressed else line.findn(_wanted.text, from)


func _mark() -> void:
	if not code:
		hide()
		return
	code.set_search_text(_wanted.text if visible else "")
	code.set_search_flags(TextEdit.SEARCH_MATCH_CASE if _match_case.button_pressed else 0)
	code.queue_redraw()
	_count.text = "%d found" % _matches().size() if visible and _wanted.text else ""
