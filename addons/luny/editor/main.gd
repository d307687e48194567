@tool
extends Node
## Puts Luny's parts into the editor, and takes the calls that the native plugin forwards.
##
## The `.gdignore` beside this file keeps the folder out of the FileSystem dock, the help and exported games.

const Debugger := preload("debugger/plugin.gd")
const Inspector := preload("inspector/plugin.gd")
const Language := preload("language.gd")
const Workspace := preload("code/workspace.gd")

var workspace: Workspace

var _plugin: EditorPlugin
var _inspector: Inspector
var _debugger := Debugger.new()
var _is_review_due := false


func _init(plugin: EditorPlugin, service: RefCounted) -> void:
	var language := Language.new(service)
	_plugin = plugin
	_inspector = Inspector.new(language, show_script)
	workspace = Workspace.new(language)
	workspace.documents.saved.connect(_debugger.send_source)
	_debugger.line_requested.connect(_show_place)
	plugin.scene_saved.connect(workspace.documents.holder_saved)
	plugin.scene_closed.connect(workspace.documents.holder_closed)
	plugin.resource_saved.connect(_on_resource_saved)


func _enter_tree() -> void:
	workspace.hide()
	EditorInterface.get_editor_main_screen().add_child(workspace)
	_plugin.add_inspector_plugin(_inspector)
	_plugin.add_debugger_plugin(_debugger)
	# A behaviour's warnings also depend on the nodes around it and on the input map.
	_plugin.get_undo_redo().history_changed.connect(_queue_review)
	_plugin.get_undo_redo().version_changed.connect(_queue_review)
	ProjectSettings.settings_changed.connect(_queue_review)


func _exit_tree() -> void:
	_plugin.remove_inspector_plugin(_inspector)
	_plugin.remove_debugger_plugin(_debugger)
	if is_instance_valid(workspace):
		workspace.queue_free()


func edit(object: Object) -> void:
	if object is LunyScript:
		workspace.open(object as LunyScript)


func make_visible(is_visible: bool) -> void:
	if is_instance_valid(workspace):
		workspace.visible = is_visible
		if is_visible:
			workspace.documents.restore()


func apply_changes() -> void:
	workspace.documents.apply_built_in()


func save_files() -> void:
	workspace.documents.save_files()


func unsaved_status(for_scene: String) -> String:
	var names := workspace.documents.unsaved_titles(for_scene)
	return "Save changes to these Luny scripts before closing?\n" + "\n".join(names) if names else ""


## Opens the Luny screen, and leaves the inspector as it is. Lines count from 1.
func show_script(script: LunyScript, line: int = 0) -> void:
	EditorInterface.set_main_screen_editor("Luny")
	workspace.open(script, line)


func _show_place(path: String, line: int) -> void:
	var holder := path.get_slice("::", 0)
	if holder == path and path.get_extension().to_lower() != "luny" or not ResourceLoader.exists(holder):
		return
	var resource := load(holder)
	if resource is PackedScene:
		EditorInterface.open_scene_from_path(holder)
	var script := ResourceLoader.get_cached_ref(path) as LunyScript
	if script:
		show_script(script, line)


func _on_resource_saved(resource: Resource) -> void:
	workspace.documents.holder_saved(resource.resource_path)


func _queue_review() -> void:
	if not _is_review_due:
		_is_review_due = true
		_review.call_deferred()


func _review() -> void:
	_is_review_due = false
	var root := EditorInterface.get_edited_scene_root()
	if root:
		for node: Node in [root] + root.find_children("*", "LunyBehaviour"):
			if node is LunyBehaviour:
				node.update_configuration_warnings()
	_inspector.reviewed.emit()
