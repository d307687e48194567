@tool
extends Node
## Brings back the text that was left unsaved in the script editor of Luny 0.1.

signal focused

const FILE := "luny_scripts.cfg"

## Each has path, text, and as base the file's text when the writing began.
var _drafts: Array = []


func _init(plugin: EditorPlugin) -> void:
	var session := ConfigFile.new()
	if not FileAccess.file_exists(_path()) or session.load(_path()) != OK:
		return
	var files: Array = session.get_value("session", "files", [])
	_drafts = files.filter(func(file: Dictionary) -> bool: return file.has("text"))
	# By then Godot has reopened its own scripts.
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(
		_restore, CONNECT_ONE_SHOT | CONNECT_DEFERRED
	)
	plugin.resource_saved.connect(_settle)
	EditorInterface.get_script_editor().script_close.connect(_settle)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN:
		focused.emit()


func _restore() -> void:
	# An import or export with nobody there would save the edits as it quits.
	if DisplayServer.get_name() == "headless":
		await focused
	await get_tree().process_frame
	for draft: Dictionary in _drafts.duplicate():
		if _reopen(draft) or not _write_beside(draft):
			continue
		_drafts.erase(draft)
	_store()


## Shows it as an unsaved edit, unless saving that would overwrite a later change.
func _reopen(draft: Dictionary) -> bool:
	var script: LunyScript = load(draft.path) if FileAccess.file_exists(draft.path) else null
	var is_outside: bool = EditorInterface.get_editor_settings().get_setting(
		"text_editor/external/use_external_editor"
	)
	if not script or is_outside or script.source_code != draft.base:
		return false
	var editor := EditorInterface.get_script_editor()
	EditorInterface.edit_script(script)
	if editor.get_current_script() != script:
		return false
	var code := editor.get_current_editor().get_base_editor() as CodeEdit
	code.begin_complex_operation()
	code.select_all()
	code.insert_text_at_caret(draft.text)
	code.end_complex_operation()
	EditorInterface.get_editor_toaster().push_toast(
		"The unsaved text of %s is in the Script editor." % draft.path
	)
	return true


func _write_beside(draft: Dictionary) -> bool:
	var path: String = draft.path + ".unsaved.txt"
	while FileAccess.file_exists(path):
		path = path.trim_suffix(".txt") + "_.txt"
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file or not file.store_string(draft.text):
		return false
	file.close()
	EditorInterface.get_resource_filesystem().update_file(path)
	push_warning("Luny: the unsaved text of %s is in %s." % [draft.path, path])
	return true


## A draft outlasts the editor until its script is saved or closed.
func _settle(resource: Resource) -> void:
	var others := _drafts.filter(func(draft: Dictionary) -> bool: return draft.path != resource.resource_path)
	if others.size() < _drafts.size():
		_drafts = others
		_store()


func _store() -> void:
	if _drafts.is_empty():
		DirAccess.remove_absolute(_path())
		return
	var session := ConfigFile.new()
	session.set_value("session", "files", _drafts)
	session.save(_path())


func _path() -> String:
	return EditorInterface.get_editor_paths().get_project_settings_dir().path_join(FILE)
