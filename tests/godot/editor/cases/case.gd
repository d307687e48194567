@tool
extends Node
## What a user does with keyboard and mouse, and what they then see.

## Never emitted: a case that waits for it goes no further.
signal gave_up

const Document := preload("res://addons/luny/editor/code/document.gd")
const Workspace := preload("res://addons/luny/editor/code/workspace.gd")

const PATIENCE_MSEC := 60_000

var screen: Workspace = EditorInterface.get_editor_main_screen().get_node("Luny")
var code: Document:
	get:
		return screen.documents.current()
var command := KEY_MASK_META if OS.has_feature("macos") else KEY_MASK_CTRL


func same(found: Variant, wanted: Variant) -> void:
	if typeof(found) != typeof(wanted) or found != wanted:
		push_error("found %s, wanted %s" % [var_to_str(found), var_to_str(wanted)])


func holds(whole: Variant, part: Variant) -> void:
	if part not in whole:
		push_error("%s is not in %s" % [var_to_str(part), var_to_str(whole)])


func until(condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			push_error("waited in vain")
			EditorInterface.stop_playing_scene()
			get_tree().quit(1)
			await gave_up
		await get_tree().process_frame


func frames(count: int = 4) -> void:
	for frame: int in count:
		await get_tree().process_frame


func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func read(path: String) -> String:
	return FileAccess.get_file_as_bytes(path).get_string_from_utf8()


## What a double click in the FileSystem dock does.
func open(path: String, text: String) -> void:
	write(path, text)
	EditorInterface.get_resource_filesystem().update_file(path)
	EditorInterface.edit_resource(load(path))
	await frames()


func press(key: int, letter: String = "") -> void:
	var event := InputEventKey.new()
	event.keycode = (key & KEY_CODE_MASK) as Key
	event.unicode = letter.unicode_at(0) if letter else 0
	event.ctrl_pressed = key & KEY_MASK_CTRL
	event.meta_pressed = key & KEY_MASK_META
	event.shift_pressed = key & KEY_MASK_SHIFT
	event.pressed = true
	get_viewport().push_input(event)
	await frames(2)


func type(text: String) -> void:
	for letter: String in text:
		await press(KEY_UNKNOWN, letter)


func under(parent: Node, kind: String) -> Array[Node]:
	var found: Array[Node] = []
	for child: Node in parent.get_children(true):
		if child.is_class(kind) and not child.is_queued_for_deletion():
			found.append(child)
		found.append_array(under(child, kind))
	return found


## The texts of the visible controls of that kind.
func texts(parent: Node, kind: String) -> Array:
	var shown := under(parent, kind).filter(func(node: Control) -> bool: return node.is_visible_in_tree())
	return shown.map(func(node: Control) -> String: return node.text)


func click(parent: Node, text: String) -> void:
	await until(func() -> bool: return text in texts(parent, "Button"))
	for button: Button in under(parent, "Button"):
		if button.text == text and button.is_visible_in_tree():
			button.pressed.emit()
			break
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
	EditorInterface.edit_node(behaviour)
	await frames()
	return behaviour


func history_of(object: Object) -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))
