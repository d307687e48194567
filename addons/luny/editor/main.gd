@tool
extends Node
## Puts Luny's parts into the editor.
##
## The `.gdignore` beside this file keeps the folder out of the FileSystem dock, the help and exported games.

const Behaviours := preload("behaviours.gd")
const Debugger := preload("debugger/plugin.gd")
const Dialogs := preload("dialogs.gd")
const Drafts := preload("text/drafts.gd")
const Fields := preload("text/fields.gd")
const Highlighter := preload("text/highlighter.gd")
const Icon := preload("icon.gd")
const Inspector := preload("inspector/plugin.gd")
const Language := preload("language.gd")

const SEARCHED_EXTENSIONS := "editor/script/search_in_file_extensions"

var _plugin: EditorPlugin
var _inspector: Inspector
var _debugger := Debugger.new()
var _highlighter := Highlighter.new()
var _is_review_due := false


func _init(plugin: EditorPlugin, service: RefCounted) -> void:
	var language := Language.new(service)
	_plugin = plugin
	_inspector = Inspector.new(language, show_script)
	_highlighter.language = language
	_debugger.line_requested.connect(_show_place)
	plugin.scene_saved.connect(_send_built_in)
	plugin.resource_saved.connect(_on_resource_saved)
	add_child(Behaviours.new())
	add_child(Fields.new())
	add_child(Dialogs.new())
	add_child(Icon.new())
	add_child(Drafts.new(plugin))


func _enter_tree() -> void:
	_plugin.add_inspector_plugin(_inspector)
	_plugin.add_debugger_plugin(_debugger)
	EditorInterface.get_script_editor().register_syntax_highlighter(_highlighter)
	EditorInterface.get_resource_filesystem().resources_reload.connect(_follow_files)
	_include_in_search()
	# A script's warnings also depend on the nodes around it and on the input map.
	_plugin.get_undo_redo().history_changed.connect(_queue_review)
	_plugin.get_undo_redo().version_changed.connect(_queue_review)
	ProjectSettings.settings_changed.connect(_queue_review)
	ProjectSettings.settings_changed.connect(_check_text, CONNECT_DEFERRED)


func _exit_tree() -> void:
	_plugin.remove_inspector_plugin(_inspector)
	_plugin.remove_debugger_plugin(_debugger)
	EditorInterface.get_script_editor().unregister_syntax_highlighter(_highlighter)


## Opens the Script screen, and leaves the Inspector as it is. Lines count from 1.
func show_script(script: LunyScript, line: int = -1) -> void:
	EditorInterface.edit_script(script, line if line > 0 else -1)
	var is_outside: bool = EditorInterface.get_editor_settings().get_setting(
		"text_editor/external/use_external_editor"
	)
	if script.is_built_in() or not is_outside:
		EditorInterface.set_main_screen_editor("Script")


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


## Find in Files reads this setting. As part of its default, the extension stays out of project.godot.
func _include_in_search() -> void:
	var default: PackedStringArray = ProjectSettings.property_get_revert(SEARCHED_EXTENSIONS)
	var extensions: PackedStringArray = ProjectSettings.get_setting(SEARCHED_EXTENSIONS)
	if "luny" not in default:
		ProjectSettings.set_initial_value(SEARCHED_EXTENSIONS, default + PackedStringArray(["luny"]))
	if "luny" not in extensions:
		ProjectSettings.set_setting(SEARCHED_EXTENSIONS, extensions + PackedStringArray(["luny"]))


## The Script editor follows the files of its own tabs, and asks first if they have unsaved text.
func _follow_files(paths: PackedStringArray) -> void:
	var open := EditorInterface.get_script_editor().get_open_scripts()
	for path: String in paths:
		var script := ResourceLoader.get_cached_ref(path) as LunyScript
		if script and script not in open:
			var on_disk := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as LunyScript
			if on_disk:
				# Assigning the property would mark it as edited, and Godot would write it with the next scene.
				script.set_source(on_disk.source)
				_debugger.send_source(script)


func _on_resource_saved(resource: Resource) -> void:
	if resource is LunyScript:
		_debugger.send_source(resource as LunyScript)
	else:
		_send_built_in(resource.resource_path)


## A game reads a changed file again, but never a scene.
func _send_built_in(holder: String) -> void:
	for script: Script in EditorInterface.get_script_editor().get_open_scripts():
		if script is LunyScript and script.resource_path.begins_with(holder + "::"):
			_debugger.send_source(script as LunyScript)


func _queue_review() -> void:
	if not _is_review_due:
		_is_review_due = true
		_review.call_deferred()


func _review() -> void:
	_is_review_due = false
	for node: Node in Language.holders():
		node.update_configuration_warnings()
	_inspector.reviewed.emit()


## Godot checks the open text again only when it is edited, or its tab is chosen.
func _check_text() -> void:
	var screen := EditorInterface.get_script_editor()
	if screen.get_current_script() is LunyScript:
		for field: Node in screen.get_current_editor().find_children("*", "CodeTextEditor", true, false):
			field.emit_signal(&"validate_script")
