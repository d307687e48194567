@tool
extends "case.gd"

const NEEDY := "res://needy.luny"

var inspector := EditorInterface.get_inspector()


func first_row(tree: Tree) -> String:
	var item := tree.get_root().get_first_child() if tree.get_root() else null
	return item.get_text(0) if item else ""


func test_two_clicks_give_a_host_a_script_and_its_keys() -> void:
	var behaviour := await stage("res://hero.tscn", Sprite2D.new())
	same("Platformer" in texts(inspector, "Button"), false)
	write("res://hero.luny", "// taken")
	await click(inspector, "Top-down mover")
	same([behaviour.luny_script.resource_path, read("res://hero.luny")], ["res://hero_2.luny", "// taken"])
	same(
		[screen.is_visible_in_tree(), screen.get_current_script(), inspector.get_edited_object()],
		[true, behaviour.luny_script, behaviour]
	)
	await until(func() -> bool: return 'no action "Move"' in signs())

	await click(inspector, 'Add the usual keys for "Move"')
	holds(read("res://project.godot"), "move_up={")
	var input_map := part("ActionMapEditor")
	holds(under(input_map, "Tree").map(first_row), "move_left")
	await until(func() -> bool: return warnings().is_empty() and "Move" not in signs())
	history_of(ProjectSettings).undo()
	same("move_up" in read("res://project.godot"), false)
	history_of(ProjectSettings).redo()


func test_exports_follow_edits_and_outlive_a_broken_script() -> void:
	var behaviour := await select_behaviour()
	var slider: Range = under(field("vars/speed"), "EditorSpinSlider")[0]
	same(slider.is_visible_in_tree(), true)
	same([slider.min_value, slider.value, slider.max_value], [0.0, 300.0, 1000.0])
	slider.value = 450
	same([behaviour.get("vars/speed"), behaviour.property_get_revert("vars/speed")], [450.0, 300.0])
	history_of(behaviour).undo()
	same(behaviour.get("vars/speed"), 300.0)
	history_of(behaviour).redo()

	await rewrite('var speed = Var.Exprot("speed", 300)')
	await until(func() -> bool: return "Line 1: " in warnings() and "Exprot" in signs())
	EditorInterface.save_scene_as("res://hero.tscn", false)
	holds(read("res://hero.tscn"), "vars/speed = 450.0")
	await rewrite(
		'Var.Export("speed", 1)\nVar.Export("tint", Color("red"))\nDebug.Log("never in the editor")'
	)
	await until(func() -> bool: return field("vars/tint") != null)
	same([field("vars/tint").get_class(), behaviour.get("vars/speed")], ["EditorPropertyColor", 450.0])
	EditorInterface.save_scene_as("res://hero.tscn", false)
	same("vars/tint" in read("res://hero.tscn"), false)


func test_a_renamed_script_is_still_found() -> void:
	var dock := EditorInterface.get_file_system_dock()
	var tree: Tree = under(dock, "Tree").filter(func(found: Tree) -> bool: return found.is_visible_in_tree())[0]
	dock.navigate_to_path("res://hero_2.luny")
	await frames()
	tree.grab_focus()
	await press(KEY_F2)
	under(tree, "LineEdit")[0].text_submitted.emit("champion.luny")
	await until(func() -> bool: return open_path() == "res://champion.luny")
	var scene := ResourceLoader.load("res://hero.tscn", "", ResourceLoader.CACHE_MODE_IGNORE) as PackedScene
	same(scene.get_state().get_node_property_value(1, 0).resource_path, "res://champion.luny")


func test_a_host_that_cannot_do_what_the_script_asks_is_warned_of() -> void:
	await open("res://needy.luny", "On.Update(Transform.Rotate(1))\nOn.Collision().Begins(Self.Hide())")
	await stage("res://plain.tscn", Node.new(), load(NEEDY))
	holds(warnings(), "Line 1: this needs a Node2D, Node3D or Control")
	holds(warnings(), "Line 2: this needs an area or a body")

	var host := (await stage("res://zone.tscn", Area2D.new(), load(NEEDY))).get_parent()
	same(warnings(), 'Line 2: the Area2D "Zone" has no collision shape, so it never collides')
	var shape := CollisionShape2D.new()
	host.add_child(shape)
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set shape")
	history.add_do_property(shape, &"shape", CircleShape2D.new())
	history.commit_action()
	await until(func() -> bool: return warnings().is_empty() and "never collides" not in signs())
