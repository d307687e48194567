@tool
extends "case.gd"
## Godot's commands for a node's script: Attach, Detach, drops, and the Signals dock.

const PLAYER := "res://player.luny"
const EXTRA := "res://game/extra.luny"
const EXTENSION := "res://extension.gd"
const LEVEL := """
[node name="Level" type="Node2D"]
[node name="Player" type="Sprite2D" parent="."]
[node name="Arm" type="Node2D" parent="Player"]
[node name="Left Hand" type="Node2D" parent="Player/Arm"]
[node name="Score" type="Label" parent="."]
unique_name_in_owner = true
[node name="Zone" type="Area2D" parent="."]
[node name="Behaviour" type="LunyBehaviour" parent="Zone"]
"""

var level: Node


func pick(menu: OptionButton, text: String) -> void:
	for index: int in menu.item_count:
		if menu.get_item_text(index) == text:
			menu.select(index)
			menu.item_selected.emit(index)


func attach(node: Node, template: String, is_built_in: bool = false, button: String = "Attach a new") -> void:
	await select(node)
	await scene_button(button)
	var dialog: ConfirmationDialog = under(part("SceneTreeDock"), "ScriptCreateDialog")[0]
	for menu: OptionButton in under(dialog, "OptionButton"):
		pick(menu, "Luny")
		await frames()
		pick(menu, template)
	var box: CheckBox = under(dialog, "CheckBox")[1]
	box.button_pressed = is_built_in
	box.pressed.emit()
	await frames()
	dialog.get_ok_button().pressed.emit()
	await frames()


func scene_button(tooltip: String) -> void:
	for button: Button in under(part("SceneTreeDock"), "Button"):
		if button.tooltip_text.begins_with(tooltip):
			button.pressed.emit()
	await frames()


func drop_script(path: String, node: Node) -> void:
	under(part("SceneTreeDock"), "SceneTreeEditor")[0].emit_signal("script_dropped", path, node.get_path())
	await frames()


func hold(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## Drags `data` into the text. Without a window the pointer counts as at its start.
func drop(data: Dictionary, key: Key = KEY_SHIFT) -> void:
	hold(key, true)
	code.force_drag(data, null)
	for event: InputEventMouse in [InputEventMouseMotion.new(), InputEventMouseButton.new()]:
		event.position = code.get_global_rect().get_center()
		event.set(&"button_index", MOUSE_BUTTON_LEFT)
		get_viewport().push_input(event)
	hold(key, false)
	await frames()


func nodes(paths: Array) -> Dictionary:
	return {
		"type": "nodes",
		"nodes": paths.map(func(path: String) -> NodePath: return level.get_node(path).get_path())
	}


func signal_rows() -> Array[TreeItem]:
	var trees := under(part("ConnectionsDock"), "Tree")
	return items_of(trees.filter(func(tree: Tree) -> bool: return tree.get_window() == get_window())[0])


func connect_signal(source: Node, signal_name: String, target: Node) -> void:
	await select(source)
	var is_meant := func(it: TreeItem) -> bool: return it.get_text(0).begins_with(signal_name + "(")
	var row: TreeItem = signal_rows().filter(is_meant)[0]
	row.select(0)
	row.get_tree().item_activated.emit()
	await frames()
	var dialog: ConfirmationDialog = under(part("ConnectionsDock"), "ConnectDialog")[0]
	for item: TreeItem in items_of(under(under(dialog, "SceneTreeEditor")[0], "Tree")[0]):
		if item.get_text(0) == target.name:
			item.select(0)
	await frames()
	dialog.get_ok_button().pressed.emit()
	await frames()


func test_attach_script_and_one_click_give_a_mover() -> void:
	level = await open_scene("res://level.tscn", LEVEL)
	var player := level.get_node("Player")
	await attach(player, "Node2D: Top-down mover")
	same([player.get_script(), open_path()], [load(PLAYER), "res://player.luny"])
	holds(read("res://player.luny"), "gamepad.\nextends Sprite2D\n\nvar speed")
	await until(func() -> bool: return 'no action "Move"' in signs() and 'no action "Move"' in warnings())
	await click(EditorInterface.get_inspector(), 'Add the usual keys for "Move"')
	await until(func() -> bool: return warnings().is_empty() and "Move" not in signs())
	await rewrite("extends Label\n")
	await until(func() -> bool: return "extends Label, so" in signs() and "extends Label, so" in warnings())
	await rewrite("On.Updat()\n")
	await until(func() -> bool: return "Updat" in signs() and "Updat" in warnings())


func test_what_is_dragged_into_the_text_is_luny() -> void:
	code.text = ""
	await drop(nodes(["Player/Arm", "Player/Arm/Left Hand", "Score", "Zone", "Player"]))
	same(code.text, '$Arm, Get.Node("Arm/Left Hand"), %Score, Get.Node("../Zone"), Self')
	code.text = "let arm = 1"
	await drop(nodes(["Player/Arm", "Player/Arm/Left Hand"]), KEY_CTRL)
	await drop({"type": "files", "files": ["res://level.tscn", "res://game/extra.luny"]}, KEY_CTRL)
	await drop(nodes(["Zone"]), KEY_ALT)
	var lines := [
		"let arm = 1",
		'var zone = Var.Export("zone", Area2D)',
		'let level = load("res://level.tscn")',
		'import "res://game/extra.luny"',
		"let arm_2 = $Arm",
		'let left_hand = Get.Node("Arm/Left Hand")',
	]
	same(code.text, "\n".join(lines))
	same(level.get_node("Player").get("zone"), level.get_node("Zone"))
	same(load(PLAYER).get_diagnostics().size(), 0)
	await rewrite('Signal.Define("hurt").Arg("amount")\n')


func test_the_signals_dock_makes_a_function() -> void:
	var player := level.get_node("Player")
	await connect_signal(level.get_node("Zone"), "body_shape_entered", player)
	await connect_signal(player, "hurt", player)
	var text := read("res://player.luny")
	holds(text, "func _on_zone_body_shape_entered(body_rid: RID, body: Node2D, body_shape_index: int, ")
	holds(text, "func _on_hurt(amount) {\n\t\n}\n")
	same([code.get_line(code.get_caret_line()), load(PLAYER).get_diagnostics().size()], ["\t", 0])
	holds(save_scene(), '[connection signal="hurt" from="Player" to="Player" method="_on_hurt"]')


func test_an_imported_function_is_connected_as_it_is() -> void:
	var before := read("res://player.luny")
	write("res://greeter.luny", "func _on_zone_mouse_entered() {}")
	await rewrite(before + 'import "greeter.luny"\n')
	await connect_signal(level.get_node("Zone"), "mouse_entered", level.get_node("Player"))
	holds(save_scene(), 'method="_on_zone_mouse_entered"')
	same(read("res://player.luny"), before + 'import "greeter.luny"\n')
	await rewrite(code.text + 'let yodel = 1\nOn.Ready { print("{yodel}") }\n')
	await until(func() -> bool: return "MISSING-DOLLAR" in problems().to_upper())
	same("_on_zone_mouse_entered" in problems(), false)
	level.get_node("Zone").mouse_entered.disconnect(Callable(level.get_node("Player"), "_on_zone_mouse_entered"))
	await rewrite(before)


func test_a_behaviour_takes_a_script_as_its_luny_script() -> void:
	var behaviour: LunyBehaviour = level.get_node("Zone/Behaviour")
	await attach(behaviour, "Node: Spawner", true)
	var inner := behaviour.luny_script
	same([inner.is_built_in(), "extends" in inner.source], [true, false])
	await drop_script("res://player.luny", behaviour)
	same(behaviour.luny_script, load(PLAYER))
	history_of(behaviour).undo()
	same(behaviour.luny_script, inner)
	history_of(behaviour).undo()
	same(behaviour.luny_script, null)
	history_of(behaviour).redo()
	behaviour.set("vars/seconds", 5.0)
	await select(behaviour)
	field("script").emit_changed("script", load(PLAYER))
	await frames()
	same(behaviour.luny_script, load(PLAYER))
	history_of(behaviour).undo()
	same(behaviour.luny_script, inner)
	await scene_button("Detach the script")
	same(behaviour.luny_script, null)
	history_of(behaviour).undo()
	same([behaviour.luny_script, behaviour.get_script(), behaviour.get("vars/seconds")], [inner, inner, 5.0])
	same(save_scene().count("\nscript = "), 1)


func test_a_behaviour_is_a_target_but_has_none_of_its_hosts_signals() -> void:
	var behaviour: LunyBehaviour = level.get_node("Zone/Behaviour")
	await drop_script("res://player.luny", behaviour)
	await connect_signal(level.get_node("Zone"), "area_entered", behaviour)
	holds(read("res://player.luny"), "func _on_zone_area_entered(area: Area2D) {")
	await select(behaviour)
	part("ConnectionsDock").get_parent().show()
	await frames()
	var shown := signal_rows().filter(func(row: TreeItem) -> bool: return row.is_visible_in_tree())
	var titles := str(shown.map(func(row: TreeItem) -> String: return row.get_text(0)))
	same([titles.count("hurt("), titles.count("state_changed(m")], [0, 1])


func test_a_behaviour_keeps_the_gdscript_that_extends_it() -> void:
	var behaviour: LunyBehaviour = level.get_node("Zone/Behaviour")
	var former := behaviour.luny_script
	write("res://extension.gd", "extends LunyBehaviour\n@export var level := 1\n")
	await drop_script("res://extension.gd", behaviour)
	history_of(behaviour).undo()
	same([behaviour.get_script(), behaviour.luny_script], [former, former])
	history_of(behaviour).redo()
	behaviour.set("level", 7)
	var state := func() -> Array:
		return [behaviour.get_script(), behaviour.luny_script, behaviour.get("level")]
	await drop_script("res://game/extra.luny", behaviour)
	same(state.call(), [load(EXTENSION), load(EXTRA), 7])
	history_of(behaviour).undo()
	same(state.call(), [load(EXTENSION), former, 7])
	history_of(behaviour).redo()
	same(state.call(), [load(EXTENSION), load(EXTRA), 7])
	await select(behaviour)
	await scene_button("Detach the script")
	same(behaviour.luny_script, load(EXTRA))
	history_of(behaviour).undo()
	same(state.call(), [load(EXTENSION), load(EXTRA), 7])


func test_a_nodes_own_script_can_be_built_in() -> void:
	await attach(level.get_node("Score"), "Control: Empty", true)
	await rewrite('extends Label\nimport "game/extra.luny"\nVar.Export("digits", 3)\n')
	level.get_node("Score").set("digits", 5)
	save_scene()
	EditorInterface.reload_scene_from_path("res://level.tscn")
	await frames()
	var score := EditorInterface.get_edited_scene_root().get_node("Score")
	same([score.get("digits"), score.get_script().is_built_in()], [5, true])
	same(score.get_script().get_diagnostics().size(), 0)


func test_a_behaviours_connections_are_stored_once() -> void:
	var text := """
[ext_resource type="Script" path="res://player.luny" id="1"]
[node name="Camp" type="Node2D"]
[node name="Guard" type="Node2D" parent="."]
[node name="Behaviour" type="LunyBehaviour" parent="Guard"]
luny_script = ExtResource("1")
[connection signal="destroyed" from="Guard/Behaviour" to="Guard" method="hide"]
[connection signal="emitted" from="Guard/Behaviour" to="Guard" method="show" unbinds=2]
"""
	var camp := await open_scene("res://camp.tscn", text)
	var packed := PackedScene.new()
	packed.pack(camp)
	same(packed.get_state().get_connection_count(), 2)

	await select(camp.get_node("Guard"))
	for dialog: EditorFileDialog in under(part("SceneTreeDock"), "EditorFileDialog"):
		if dialog.get_parent() == part("SceneTreeDock"):
			dialog.file_selected.emit("res://camp_guard.tscn")
	await frames()
	same([read("res://camp_guard.tscn").count("[connection"), save_scene().count("[connection")], [2, 0])


func test_a_script_that_extends_a_luny_class_imports_it() -> void:
	write("res://knight.luny", "class_name Knight\nextends Node2D\nlet hp = 3\n")
	await scan()
	var camp := await open_scene("res://lists.tscn", '[node name="Lists" type="Node2D"]')
	camp.set_script(load("res://knight.luny"))
	await attach(camp, "Node: Empty", false, "Extend the script")
	holds(read("res://lists.luny"), 'extends Node2D\nimport "res://knight.luny"\n')
	same([camp.get_script().resource_path, camp.get_script().get_diagnostics().size()], ["res://lists.luny", 0])


func test_scripts_and_their_scenes_have_their_own_icons() -> void:
	write("res://outside.luny", "")
	await scan()
	var icons := {}
	for tree: Tree in under(EditorInterface.get_file_system_dock(), "Tree"):
		for item: TreeItem in items_of(tree):
			icons[item.get_text(0)] = item.get_icon(0)
	var theme := EditorInterface.get_editor_theme()
	same(icons["camp_guard.tscn"], theme.get_icon(&"PackedScene", &"EditorIcons"))
	same(icons["outside.luny"], theme.get_icon(&"LunyScript", &"EditorIcons"))
	same(icons["player.luny"], icons["outside.luny"])
