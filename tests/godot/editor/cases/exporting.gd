@tool
extends "case.gd"
## A node's own script in the Inspector and in scene files.

const SCRIPT := "res://knight.luny"
const KNIGHT := """class_name Knight
extends Node2D
var speed = Var.Export("speed", 200).Range(0, 500)
var title = Var.Export("title", "Sir")
var bag = Var.Export("bag", [1, 2])
var friend = Var.Export("friend", Node)
var look = Var.Export("look", Resource)
var size = Var.Export("scale", 1)
let hidden_away = 3
"""
const OVERRIDES: PackedStringArray = [
	"speed = 450.0",
	"bag = [5",
	'friend = NodePath("Horse")',
	"look = SubResource(",
	"luny/order = 4",
	"vars/scale = 3.0",
	'("friend")'
]


func enter(property: String, value: Variant) -> void:
	field(property).emit_changed(property, value)
	await frames()


func holds_overrides(scene: String) -> void:
	for line: String in OVERRIDES:
		holds(scene, line)


func test_create_node_offers_a_class_name() -> void:
	await open("res://knight.luny", KNIGHT)
	await scan()
	var root := await open_scene("res://court.tscn", '[node name="Court" type="Node"]')
	await select(root)
	for button: Button in under(part("SceneTreeDock"), "Button"):
		if button.tooltip_text.begins_with("Add/Create a New Node"):
			button.pressed.emit()
	var dialog: ConfirmationDialog = under(part("SceneTreeDock"), "CreateDialog")[0]
	var is_search := func(it: LineEdit) -> bool: return it.clear_button_enabled
	var search: LineEdit = under(dialog, "LineEdit").filter(is_search)[0]
	search.text = "Knight"
	search.text_changed.emit(search.text)
	await frames()
	dialog.get_ok_button().pressed.emit()
	await frames()
	var knight := root.get_node("Knight")
	same([knight.get_class(), knight.get_script()], ["Node2D", load(SCRIPT)])
	same("speed" in save_scene(), false)


func test_exports_and_settings_are_stored_when_changed() -> void:
	var text := '[ext_resource type="Script" path="res://knight.luny" id="1"]\n'
	text += '[node name="Knight" type="Node2D"]\n'
	var knight := await open_scene(
		"res://knight.tscn", text + 'script = ExtResource("1")\n[node name="Horse" type="Node" parent="."]'
	)
	await select(knight)
	var kinds := ["speed", "title", "bag", "friend", "look"].map(
		func(it: String) -> String: return field(it).get_class()
	)
	same(str(kinds).replace("EditorProperty", ""), '["Float", "Text", "Array", "NodePath", "Resource"]')
	same(field("hidden_away"), null)
	await enter("speed", 450.0)
	history_of(knight).undo()
	same(knight.get("speed"), 200.0)
	history_of(knight).redo()
	await enter("bag", [5])
	await enter("friend", knight.get_node("Horse"))
	await enter("look", Gradient.new())
	await enter("luny/order", 4)
	await enter("vars/scale", 3.0)
	holds_overrides(save_scene())
	same(["title" in save_scene(), "luny/enabled" in save_scene()], [false, false])


func test_a_duplicate_has_the_same_values() -> void:
	var copy := EditorInterface.get_edited_scene_root().duplicate()
	same([copy.get("speed"), copy.get("bag"), copy.get("friend")], [450.0, [5], copy.get_node("Horse")])
	copy.free()


func test_an_instance_and_an_heir_store_only_their_own_values() -> void:
	var base := '[ext_resource type="PackedScene" path="res://knight.tscn" id="1"]\n'
	var scenes := {
		"res://field.tscn":
		'[node name="Field" type="Node"]\n[node name="Knight" parent="." instance=ExtResource("1")]',
		"res://heir.tscn": '[node name="Knight" instance=ExtResource("1")]',
	}
	for path: String in scenes:
		var root := await open_scene(path, base + scenes[path])
		var knight := root if root.name == "Knight" else root.get_node("Knight")
		await select(knight)
		same([knight.get("speed"), knight.get("friend")], [450.0, knight.get_node("Horse")])
		same(save_scene().get_slice('instance=ExtResource("1")]', 1).strip_edges(), "")
		# The script's first value differs from the base scene's, and so is an override.
		await enter("speed", 200.0)
		holds(save_scene(), "speed = 200.0")
		EditorInterface.reload_scene_from_path(path)
		await frames()
		root = EditorInterface.get_edited_scene_root()
		knight = root if root.name == "Knight" else root.get_node("Knight")
		same([knight.get("speed"), knight.get("friend")], [200.0, knight.get_node("Horse")])


func test_overrides_outlive_a_script_that_breaks() -> void:
	await select(await open_scene("res://knight.tscn"))
	EditorInterface.edit_script(load(SCRIPT))
	EditorInterface.set_main_screen_editor("Script")
	for text: String in [KNIGHT + "On.Updat(", "extends Node2D\n", KNIGHT]:
		await rewrite(text)
		holds_overrides(save_scene())
		same(["title" in save_scene(), "\nscale" in save_scene()], [false, false])


func test_overrides_outlive_a_script_that_has_never_built() -> void:
	write("res://squire.luny", "var (")
	var original := read("res://knight.tscn").get_slice("\n\n", 1)
	var text := read("res://knight.tscn").replace(
		original, '[ext_resource type="Script" path="res://squire.luny" id="1"]'
	)
	var squire := await open_scene("res://squire.tscn", text.substr(text.find("\n")))
	holds_overrides(save_scene())
	var base := '[ext_resource type="PackedScene" path="res://squire.tscn" id="1"]\n'
	base += '[node name="Camp" type="Node"]\n'
	var instance := '[node name="Squire" parent="." node_paths=PackedStringArray("friend") '
	instance += 'instance=ExtResource("1")]\n'
	await open_scene(
		"res://camp.tscn", base + instance + 'speed = 9.0\ntitle = "Page"\nfriend = NodePath("..")\n'
	)
	holds(save_scene(), "speed = 9.0")
	holds(save_scene(), 'title = "Page"')
	holds(save_scene(), 'friend = NodePath("..")')
	await open("res://squire.luny", "var (")
	await rewrite(KNIGHT.replace("Knight", "Squire"))
	same([squire.get("speed"), squire.get("friend")], [450.0, squire.get_node("Horse")])


func test_a_script_that_is_not_open_follows_its_file() -> void:
	write("res://page.luny", 'Var.Export("age", 7)')
	var text := '[ext_resource type="Script" path="res://page.luny" id="1"]\n[node name="Page" type="Node"]\n'
	await scan()
	var page := await open_scene("res://page.tscn", text + 'script = ExtResource("1")')
	await choose(screen, "Close All")
	await change("res://page.luny", 'Var.Export("age", 8)')
	EditorInterface.get_resource_filesystem().scan_sources()
	await until(func() -> bool: return page.get("age") == 8.0)


func test_a_script_can_be_an_autoload() -> void:
	write("res://score.luny", 'let points = 0\nDebug.Log("never in the editor")\n')
	await scan()
	var plugin: EditorPlugin = get_parent()
	plugin.add_autoload_singleton("Score", "res://score.luny")
	await open("res://scorer.luny", "On.Ready { Score.points += 1 }\n")
	same(load("res://scorer.luny").get_diagnostics().size(), 0)
	holds(ProjectSettings.get_setting("autoload/Score"), "*")
	plugin.remove_autoload_singleton("Score")
