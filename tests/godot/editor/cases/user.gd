@tool
extends Node
## What a user does with keyboard and mouse, and what they then see.

## Never emitted: a case that waits for it goes no further.
signal gave_up

const PATIENCE_MSEC := 60_000


func same(found: Variant, wanted: Variant) -> void:
	if typeof(found) != typeof(wanted) or found != wanted:
		push_error("found %s, wanted %s" % [var_to_str(found), var_to_str(wanted)])


func holds(whole: Variant, piece: Variant) -> void:
	if piece not in whole:
		push_error("%s is not in %s" % [var_to_str(piece), var_to_str(whole)])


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


## Godot's times count whole seconds, so this may have to wait.
func change(path: String, text: String) -> void:
	var time := FileAccess.get_modified_time(path)
	while FileAccess.get_modified_time(path) == time:
		write(path, text)
		await frames()


func read(path: String) -> String:
	return FileAccess.get_file_as_bytes(path).get_string_from_utf8()


func choose(parent: Node, item: String) -> void:
	for menu: PopupMenu in under(parent, "PopupMenu"):
		for index: int in menu.item_count:
			if menu.get_item_text(index) == item:
				menu.hide()
				menu.id_pressed.emit(menu.get_item_id(index))
				await frames()
				return
	push_error("no menu has %s" % item)


func items_of(tree: Tree) -> Array[TreeItem]:
	var found: Array[TreeItem] = []
	var item := tree.get_root()
	while item:
		found.append(item)
		item = item.get_next_in_tree()
	return found


func part(kind: String) -> Node:
	return under(EditorInterface.get_base_control(), kind)[0]


func press(key: int, letter: String = "") -> void:
	var event := InputEventKey.new()
	event.keycode = (key & KEY_CODE_MASK) as Key
	event.unicode = letter.unicode_at(0) if letter else 0
	event.ctrl_pressed = key & KEY_MASK_CTRL
	event.meta_pressed = key & KEY_MASK_META
	event.alt_pressed = key & KEY_MASK_ALT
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
