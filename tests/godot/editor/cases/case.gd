@tool
extends "user.gd"
## The parts of the editor that cases work in.

var screen := EditorInterface.get_script_editor()
var code: CodeEdit:
	get:
		return screen.get_current_editor().get_base_editor()
## The Inspector goes on pointing at a script that is freed.
var opened: Array[Resource] = []
var command := KEY_MASK_META if OS.has_feature("macos") else KEY_MASK_CTRL


## What a double click in the FileSystem dock does.
func open(path: String, text: String) -> void:
	write(path, text)
	EditorInterface.get_resource_filesystem().update_file(path)
	opened.append(load(path))
	EditorInterface.edit_resource(load(path))
	await frames()
	code.grab_focus()


func open_path() -> String:
	return screen.get_current_script().resource_path


## Line and column count from 0.
func go_to(line: int, column: int = 0) -> void:
	code.set_caret_line(line)
	code.set_caret_column(column)
	code.grab_focus()


## Ctrl+Alt+S, which saves the script alone.
func save() -> void:
	code.grab_focus()
	await press(command | KEY_MASK_ALT | KEY_S)
	await frames()


func rewrite(text: String) -> void:
	code.text = text
	await save()


func field(property: String) -> EditorProperty:
	for editor: EditorProperty in under(EditorInterface.get_inspector(), "EditorProperty"):
		if editor.get_edited_property() == property:
			return editor
	return null


## Luny's warnings in the Inspector.
func warnings() -> String:
	var labels := texts(EditorInterface.get_inspector(), "Label")
	return "\n".join(labels.filter(func(text: String) -> bool: return "line " in text.to_lower()))


## The tooltips of the warning signs in the Scene dock.
func signs() -> String:
	var found := ""
	for tree: Tree in under(part("SceneTreeDock"), "Tree"):
		for item: TreeItem in items_of(tree) if tree.is_visible_in_tree() else []:
			for button: int in item.get_button_count(0):
				found += item.get_button_tooltip_text(0, button)
	return found


## The errors and warnings under the text.
func problems() -> String:
	var panels := under(screen.get_current_editor(), "RichTextLabel")
	return "\n".join(panels.map(func(panel: RichTextLabel) -> String: return panel.get_parsed_text()))


func scan() -> void:
	var files := EditorInterface.get_resource_filesystem()
	await until(func() -> bool: return not files.is_scanning())
	files.scan()
	await frames()
	await until(func() -> bool: return not files.is_scanning())
	await frames()


func open_scene(path: String, text: String = "") -> Node:
	if text:
		write(path, "[gd_scene format=3]\n" + text)
		EditorInterface.get_resource_filesystem().update_file(path)
	EditorInterface.open_scene_from_path(path)
	await frames()
	return EditorInterface.get_edited_scene_root()


## Gives the text of the file.
func save_scene() -> String:
	var path := EditorInterface.get_edited_scene_root().scene_file_path
	EditorInterface.save_scene_as(path, false)
	return read(path) if path.ends_with(".tscn") else ""


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await frames()


## Saves and opens a scene of a host with a behaviour, and selects that.
func stage(path: String, host: Node, script: LunyScript = null) -> LunyBehaviour:
	var behaviour := LunyBehaviour.new()
	behaviour.name = "Behaviour"
	behaviour.luny_script = script
	host.add_child(behaviour)
	behaviour.owner = host
	host.name = path.get_file().get_basename().to_pascal_case()
	var scene := PackedScene.new()
	scene.pack(host)
	ResourceSaver.save(scene, path)
	host.free()
	EditorInterface.open_scene_from_path(path)
	await frames()
	return await select_behaviour()


func select_behaviour() -> LunyBehaviour:
	var behaviour: LunyBehaviour = EditorInterface.get_edited_scene_root().get_node("Behaviour")
	await select(behaviour)
	return behaviour


func history_of(object: Object) -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))
