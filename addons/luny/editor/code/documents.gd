@tool
extends TabContainer
## The open scripts, one a tab. Which files are open, and their unsaved text, outlast the editor.

signal saved(script: LunyScript)
## The current document, its state or its problems have changed.
signal changed
signal help_changed(help: Dictionary)

const Document := preload("document.gd")
const Language := preload("../language.gd")

const SESSION_FILE := "luny_scripts.cfg"

var _language: Language
var _question := ConfirmationDialog.new()
var _closing: Document
var _is_restored := false


func _init(language: Language) -> void:
	_language = language
	size_flags_vertical = SIZE_EXPAND_FILL
	drag_to_rearrange_enabled = true
	get_tab_bar().tab_close_display_policy = TabBar.CLOSE_BUTTON_SHOW_ACTIVE_ONLY
	get_tab_bar().tab_close_pressed.connect(func(tab: int) -> void: close(all()[tab]))
	tab_changed.connect(changed.emit.unbind(1))
	_question.ok_button_text = "Save"
	_question.add_button("Discard", false, "discard")
	_question.confirmed.connect(_on_close_answered.bind(true))
	_question.custom_action.connect(_on_close_answered.bind(false).unbind(1))
	add_child(_question)


func _ready() -> void:
	var dock := EditorInterface.get_file_system_dock()
	dock.files_moved.connect(_refresh.unbind(2), CONNECT_DEFERRED)
	dock.file_removed.connect(_on_file_removed)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN:
		for document: Document in all():
			document.follow_file()
	elif what == NOTIFICATION_WM_CLOSE_REQUEST:
		apply_built_in()
		_remember()


func all() -> Array[Document]:
	var documents: Array[Document] = []
	documents.assign(get_children().filter(func(child: Node) -> bool: return child is Document))
	return documents


func current() -> Document:
	return get_current_tab_control() as Document


func open(script: LunyScript) -> Document:
	restore()
	var index := all().find_custom(func(other: Document) -> bool: return other.resource == script)
	var document := all()[index] if index >= 0 else _add(script)
	current_tab = get_tab_idx_from_control(document)
	document.follow_file()
	_remember()
	return document


## Asks first if that would lose text. A built-in script's text stays in its scene.
func close(document: Document) -> void:
	document.apply_built_in()
	if document.is_built_in() or not document.is_unsaved():
		_remove(document)
		return
	_closing = document
	_question.dialog_text = "Save changes to %s?" % document.title()
	_question.popup_centered()


func save(document: Document) -> void:
	if not document.is_built_in():
		document.save_file()
		return
	document.apply_built_in()
	var holder := document.holder()
	if holder.is_empty():
		EditorInterface.get_editor_toaster().push_toast("Save the scene first: this script is built into it.")
	elif load(holder) is PackedScene:
		EditorInterface.open_scene_from_path(holder)
		# Godot may refuse to switch, and another scene must never be saved under this name.
		var root := EditorInterface.get_edited_scene_root()
		if root and root.scene_file_path == holder:
			EditorInterface.save_scene_as(holder, false)
			EditorInterface.set_main_screen_editor("Luny")
	elif ResourceSaver.save(load(holder)) == OK:
		holder_saved(holder)


func save_files() -> void:
	for document: Document in all():
		if not document.is_built_in() and document.is_unsaved() and not document.save_file():
			push_warning("Luny: %s Your text is kept on the Luny screen." % document.notice)
	_remember()


func apply_built_in() -> void:
	for document: Document in all():
		document.apply_built_in()


## Those built into `scene`, or with no scene the files.
func unsaved_titles(scene: String) -> PackedStringArray:
	apply_built_in()
	_remember()
	var names := PackedStringArray()
	for document: Document in all():
		var is_meant := document.holder() == scene if scene else not document.is_built_in()
		if is_meant and document.is_unsaved():
			names.append(document.title())
	return names


func holder_saved(path: String) -> void:
	for document: Document in _built_into(path):
		document.mark_saved()


func holder_closed(path: String) -> void:
	for document: Document in _built_into(path):
		_remove(document)


## Reopens the scripts of the last start. That waits for the screen's first use, which may never come.
func restore() -> void:
	if _is_restored:
		return
	var session := ConfigFile.new()
	session.load(_session_path())
	for file: Dictionary in session.get_value("session", "files", []):
		var exists := FileAccess.file_exists(file.path)
		var script := load(file.path) as LunyScript if exists else LunyScript.new()
		if not script or not exists and not file.has("text"):
			continue
		var document := _add(script)
		if file.has("text"):
			document.path = file.path
			document.base_text = file.base
			document.replace_text(file.text)
			document.follow_file()
	_is_restored = true


func _built_into(path: String) -> Array[Document]:
	return all().filter(func(found: Document) -> bool: return found.is_built_in() and found.holder() == path)


func _add(script: LunyScript) -> Document:
	var document := Document.new(_language, script)
	add_child(document)
	document.state_changed.connect(_refresh)
	document.checked.connect(_refresh)
	document.checked.connect(_remember)
	document.saved.connect(_remember)
	document.saved.connect(saved.emit.bind(script))
	document.help_changed.connect(help_changed.emit)
	document.check()
	return document


func _remove(document: Document) -> void:
	remove_child(document)
	document.queue_free()
	_remember()
	changed.emit()


func _refresh() -> void:
	for document: Document in all():
		var tab := get_tab_idx_from_control(document)
		set_tab_title(tab, document.title() + ("(*)" if document.is_unsaved() else ""))
		set_tab_tooltip(tab, document.path)
	changed.emit()


func _on_close_answered(saves: bool) -> void:
	_question.hide()
	if is_instance_valid(_closing) and (not saves or _closing.save_file()):
		_remove(_closing)


func _on_file_removed(path: String) -> void:
	for document: Document in all():
		if document.path == path and not document.is_unsaved():
			_remove(document)


func _session_path() -> String:
	return EditorInterface.get_editor_paths().get_project_settings_dir().path_join(SESSION_FILE)


func _remember() -> void:
	if not _is_restored:
		return
	var files: Array[Dictionary] = []
	for document: Document in all():
		if not document.is_built_in():
			var draft := {"text": document.text, "base": document.base_text} if document.is_unsaved() else {}
			files.append(draft.merged({"path": document.path}))
	var session := ConfigFile.new()
	session.set_value("session", "files", files)
	session.save(_session_path())
