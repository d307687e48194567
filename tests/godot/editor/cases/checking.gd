@tool
extends "case.gd"

const SCENE := """[ext_resource type="Script" path="res://knight.luny" id="1"]
[node name="Knight" type="Node2D" groups=["knights"]]
script = ExtResource("1")
speed = 2.0
[node name="Arm" type="Node2D" parent="."]
[node name="Hand" type="Sprite2D" parent="Arm"]
unique_name_in_owner = true
"""
const START := 'Var.Export("speed", 1)\n'


func offer(text: String, option: String) -> void:
	await type(text)
	var first := func(item: Dictionary) -> bool: return item.display_text == option
	await until(func() -> bool: return code.get_code_completion_options().slice(0, 1).any(first))
	await press(KEY_ENTER)


func revalidate() -> void:
	code.insert_text(" ", code.get_line_count() - 1, 0)


func test_completion_offers_the_scenes_nodes_and_the_projects_names() -> void:
	write("res://knight.luny", START)
	await open_scene("res://knight.tscn", SCENE)
	await open("res://knight.luny", START)
	go_to(1)
	await type("On.Ready {")
	await press(KEY_ENTER)
	await offer("$Arm/H", "Arm/Hand")
	await offer(".flip_", "flip_h")
	await offer(" = %Ha", "Hand")
	await offer('.IsIn("kni', '"knights"')
	same(code.text, START + 'On.Ready {\n\t$Arm/Hand.flip_h = %Hand.IsIn("knights")\n}')
	await save()


func test_a_slip_shows_as_it_is_typed_and_goes_when_the_scene_has_the_node() -> void:
	code.text = START + "On.Ready { $Arm/Hnad.Hide(); $Shield.Hide() }\n"
	revalidate()
	await until(func() -> bool: return 'did you mean "Hand"' in problems())
	holds(problems(), "unknown-node")
	holds(problems(), "Shield")

	# The scene is not saved.
	var root := EditorInterface.get_edited_scene_root()
	var shield := Sprite2D.new()
	var history := EditorInterface.get_editor_undo_redo()
	shield.name = "Shield"
	history.create_action("Add", UndoRedo.MERGE_DISABLE, root)
	history.add_do_method(root, "add_child", shield)
	history.add_do_method(shield, "set_owner", root)
	history.add_do_reference(shield)
	history.add_undo_method(root, "remove_child", shield)
	history.commit_action()
	revalidate()
	await until(func() -> bool: return "Shield" not in problems())
	holds(problems(), "Hnad")
	await choose(part("EditorTitleBar"), "Undo")
	revalidate()
	await until(func() -> bool: return "Shield" in problems())


func test_another_file_and_a_renamed_export_count() -> void:
	code.text = 'Var.Export("sped", 1)\nOn.Event("rally") {}\n'
	revalidate()
	await until(func() -> bool: return "nothing sends it" in problems())
	holds(problems(), 'res://knight.tscn: "Knight" sets "speed"')
	write("res://horn.gd", 'extends Node\nfunc blow() -> void:\n\tLuny.broadcast("rally")\n')
	await scan()
	code.text = START + 'On.Event("rally") { Get.First("knigths").Hide() }\n'
	revalidate()
	await until(func() -> bool: return "knigths" in problems())
	same(["rally" in problems(), "speed" in problems()], [false, false])
	for panel: RichTextLabel in under(screen.get_current_editor(), "RichTextLabel"):
		if "knigths" in panel.get_parsed_text() and "[Ignore]" in panel.get_parsed_text():
			panel.meta_clicked.emit({"line": 2, "code": "empty-group"})
	await until(func() -> bool: return code.get_line(1) == "// luny: ignore empty-group")
	await until(func() -> bool: return "Line" not in problems())
	await save()


func test_the_warning_in_the_text_goes_when_the_action_is_added() -> void:
	await rewrite(START + 'On.Input("Yodel") { Self.Hide() }\n')
	revalidate()
	await until(func() -> bool: return '"Yodel"' in problems())
	await select(EditorInterface.get_edited_scene_root())
	# The check that follows typing must be over.
	var timers := under(screen.get_current_editor(), "Timer")
	await until(func() -> bool: return timers.all(_is_over))
	await click(EditorInterface.get_inspector(), 'Add the action "Yodel"')
	await until(func() -> bool: return '"Yodel"' not in problems())


func _is_over(timer: Timer) -> bool:
	return timer.is_stopped() or not timer.one_shot
