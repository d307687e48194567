@tool
extends "code_view.gd"
## One open script: its text, and how that stands to the file or scene that keeps it.
##
## A file changes only when it is saved. A built-in script follows the text at once and marks its scene as
## changed, so that Godot's own saving and asking cover it.

signal saved
## Whether it is saved, or `notice`, may have changed.
signal state_changed

var resource: LunyScript
## The text as it was last read or written.
var base_text := ""
## Another program has changed the file under unsaved text, and the user has not yet chosen.
var has_conflict := false
## Why the text cannot be saved just now.
var notice := ""
## Kept because Godot takes the path from a resource whose file is deleted.
var path: String:
	get:
		if not resource.resource_path.is_empty():
			path = resource.resource_path
		return path


func _init(language: Language, script: LunyScript) -> void:
	super(language)
	resource = script
	base_text = _unified(script.source)
	text = base_text
	clear_undo_history()
	script.changed.connect(_on_resource_changed)
	text_changed.connect(state_changed.emit)
	checked.connect(apply_built_in)


func is_built_in() -> bool:
	return path.is_empty() or "::" in path


## The file that the text is saved in.
func holder() -> String:
	return path.get_slice("::", 0)


func title() -> String:
	if not is_built_in():
		return path.get_file()
	var own_name := resource.resource_name if resource.resource_name else "Built-in"
	return "%s (%s)" % [own_name, holder().get_file() if path else "unsaved scene"]


func is_unsaved() -> bool:
	return text != base_text


func apply_built_in() -> void:
	if not is_built_in() or text == _unified(resource.source):
		return
	if _unified(resource.source) == base_text:
		# An action is the only way to mark a scene other than the current one as changed.
		var history := EditorInterface.get_editor_undo_redo()
		history.create_action("Edit Luny script", UndoRedo.MERGE_DISABLE, resource)
		history.add_do_method(resource, &"get_class")
		history.add_undo_method(resource, &"get_class")
		history.commit_action(false)
	resource.source = text


## Writes a file, unless that would overwrite a change from outside. Returns whether it is saved now.
func save_file() -> bool:
	follow_file()
	if has_conflict or not is_unsaved() and FileAccess.file_exists(path):
		return not has_conflict
	var former := resource.source
	var written := text.replace("\n", "\r\n") if "\r\n" in former else text
	_set_file_source(written)
	var error := ResourceSaver.save(resource, path)
	if error != OK:
		_set_file_source(former)
		_set_notice("%s could not be saved: %s." % [path, error_string(error)])
		return false
	if resource.resource_path.is_empty():
		resource.take_over_path(path)
	mark_saved()
	return true


func mark_saved() -> void:
	base_text = _unified(resource.source)
	has_conflict = false
	_set_notice("")
	saved.emit()


## Takes over a change that another program made to the file, or asks if there is unsaved text.
func follow_file() -> void:
	if is_built_in() or not FileAccess.file_exists(path):
		return
	var on_disk := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as LunyScript
	if not on_disk:
		return
	_set_file_source(on_disk.source)
	var theirs := _unified(on_disk.source)
	var had_conflict := has_conflict
	has_conflict = is_unsaved() and theirs != base_text and theirs != text
	if has_conflict:
		_set_notice("%s has changed on disk, and you have unsaved text." % title())
	elif theirs != base_text or had_conflict:
		resolve(theirs == base_text)


## Ends a conflict. The text that is given up stays in the undo history.
func resolve(keeps_own_text: bool) -> void:
	var own := text
	var theirs := _unified(resource.source)
	var is_new := theirs != base_text
	base_text = theirs
	has_conflict = false
	if is_new and theirs != own:
		replace_text(theirs)
		if keeps_own_text:
			replace_text(own)
	_set_notice("")


func _on_resource_changed() -> void:
	if not is_built_in():
		# Godot empties a resource before it reloads it.
		follow_file.call_deferred()
	elif _unified(resource.source) != text and _rest.is_stopped():
		replace_text(_unified(resource.source))
	state_changed.emit()


## Assigning the property would mark the resource as edited, and Godot would then write it with the next
## scene, without looking at its file.
func _set_file_source(source: String) -> void:
	resource.set_source(source)


func _set_notice(new_notice: String) -> void:
	notice = new_notice
	state_changed.emit()


## The text field knows only one kind of line break.
static func _unified(source: String) -> String:
	return source.replace("\r\n", "\n").replace("\r", "\n")
