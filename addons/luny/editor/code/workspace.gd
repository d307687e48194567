@tool
extends VBoxContainer
## The Luny screen.

const Document := preload("document.gd")
const Documents := preload("documents.gd")
const FindBar := preload("find_bar.gd")
const Language := preload("../language.gd")
const Templates := preload("../inspector/templates.gd")
const Widgets := preload("../widgets.gd")

const MOST_PROBLEM_ROWS := 4
const WELCOME := """Add a LunyBehaviour under any node and pick a template in the Inspector,
or double-click a .luny file in the FileSystem dock."""

var documents: Documents

var _toolbar := HBoxContainer.new()
var _document_buttons: Array[Button] = []
var _notice_bar := HBoxContainer.new()
var _notice := Widgets.paragraph(_notice_bar)
var _conflict_buttons := HBoxContainer.new()
var _welcome: Label
var _find_bar := FindBar.new()
var _problems := ItemList.new()
var _help := RichTextLabel.new()
var _new_file: EditorFileDialog


func _init(language: Language) -> void:
	name = "Luny"
	size_flags_vertical = SIZE_EXPAND_FILL
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	documents = Documents.new(language)
	for part: Control in [_toolbar, _notice_bar, documents, _find_bar, _problems, _help]:
		add_child(part)
	Widgets.flat_button(_toolbar, "New", _ask_for_new_file)
	Widgets.flat_button(_toolbar, "Open", _ask_for_file)
	_document_buttons = [
		Widgets.flat_button(_toolbar, "Save", _save, "Ctrl+S"),
		Widgets.flat_button(_toolbar, "Find", _find_bar.open, "Ctrl+F"),
	]
	_notice_bar.add_child(_conflict_buttons)
	Widgets.button(_conflict_buttons, "Keep My Text", _resolve.bind(true), "Saving then overwrites the file.")
	Widgets.button(_conflict_buttons, "Load the File", _resolve.bind(false), "Undo brings your text back.")
	_welcome = Widgets.paragraph(self, WELCOME)
	_welcome.size_flags_vertical = SIZE_EXPAND | SIZE_SHRINK_CENTER
	_welcome.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_help.custom_minimum_size.y = Widgets.scaled(60)
	_problems.item_clicked.connect(_go_to_problem.unbind(2))
	_problems.item_activated.connect(_go_to_problem)
	documents.changed.connect(_refresh)
	documents.help_changed.connect(_show_help)
	documents.tab_changed.connect(_help.clear.unbind(1))
	_refresh()


func _shortcut_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	var focus := get_viewport().gui_get_focus_owner()
	if not key or not key.pressed or not focus or not is_ancestor_of(focus) or not documents.current():
		return
	var command := KEY_MASK_META if OS.has_feature("macos") else KEY_MASK_CTRL
	var actions: Dictionary[int, Callable] = {
		command | KEY_S: _save,
		command | KEY_F: _find_bar.open,
		command | KEY_K: documents.current().toggle_comment,
		command | KEY_W: documents.close.bind(documents.current()),
		KEY_F3: _find_bar.find.bind(1),
		KEY_MASK_SHIFT | KEY_F3: _find_bar.find.bind(-1),
		KEY_ESCAPE: _find_bar.close,
	}
	if documents.current().holder().is_empty():
		# Its scene has no file yet, and Godot's own Ctrl+S asks for one.
		actions.erase(command | KEY_S)
	if actions.has(key.get_keycode_with_modifiers()):
		accept_event()
		actions[key.get_keycode_with_modifiers()].call()


## Lines count from 1, and 0 leaves the caret where it is.
func open(script: LunyScript, line: int = 0) -> void:
	var document := documents.open(script)
	if line > 0:
		document.go_to(line - 1)
	document.grab_focus.call_deferred()


func _save() -> void:
	documents.save(documents.current())


func _resolve(keeps_own_text: bool) -> void:
	documents.current().resolve(keeps_own_text)
	documents.current().grab_focus()


func _ask_for_file() -> void:
	EditorInterface.popup_quick_open(_open_file, [&"LunyScript"])


func _ask_for_new_file() -> void:
	if not _new_file:
		_new_file = EditorFileDialog.new()
		_new_file.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
		_new_file.add_filter("*.luny", "Luny script")
		_new_file.file_selected.connect(_create_file)
		add_child(_new_file)
	_new_file.current_path = Templates.free_path(EditorInterface.get_current_directory(), "new_script")
	_new_file.popup_file_dialog()


func _create_file(path: String) -> void:
	var script := Templates.create(path, Templates.EMPTY)
	if script:
		open(script)


func _open_file(path: String) -> void:
	var script := load(path) as LunyScript if path else null
	if script:
		open(script)


func _refresh() -> void:
	var document := documents.current()
	for button: Button in _document_buttons:
		button.disabled = not document
	documents.visible = document != null
	_help.visible = document != null
	_welcome.visible = not document
	_find_bar.code = document
	_notice_bar.visible = document and document.notice
	_problems.visible = document and document.problems
	if not document:
		return
	_notice.text = document.notice
	_notice.add_theme_color_override(&"font_color", Widgets.color(&"warning_color"))
	_conflict_buttons.visible = document.has_conflict
	_problems.clear()
	for problem: Dictionary in document.problems:
		var icon := Widgets.icon(&"StatusError" if problem.is_error else &"StatusWarning")
		var row := _problems.add_item("Line %d: %s" % [problem.line + 1, problem.message], icon)
		_problems.set_item_tooltip(row, problem.message)
	_problems.custom_minimum_size.y = Widgets.scaled(12 + 27 * mini(_problems.item_count, MOST_PROBLEM_ROWS))


func _go_to_problem(row: int) -> void:
	var problem := documents.current().problems[row]
	documents.current().go_to(problem.line, problem.column)


func _show_help(help: Dictionary) -> void:
	_help.clear()
	if help.is_empty():
		return
	var signature: String = help.signature
	var from: int = help.get("from", 0)
	var to: int = help.get("to", 0)
	_help.push_font(get_theme_font(&"source", &"EditorFonts"))
	_help.push_color(Widgets.code_color("function_color"))
	_help.add_text(signature.left(from))
	_help.push_underline()
	_help.add_text(signature.substr(from, to - from))
	_help.pop()
	_help.add_text(signature.substr(to))
	_help.pop_all()
	_help.add_text("\n" + help.doc)
