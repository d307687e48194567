extends "res://workload.gd"
## Every frame writes a game of the demo's enemies to a slot. The empty side has the same enemies.

var enemy: PackedScene = preload("res://workloads/save_game/enemy.tscn")
var saver: Node
var tree: SceneTree = Engine.get_main_loop()


func populate(world: Node) -> void:
	# The benchmark's own scene is no part of the game, which is another child of the root.
	var bench: Node = tree.root.get_node("Main")
	bench.add_to_group("no_save")
	saver = Node.new()
	saver.set_script(load("res://workloads/save_game/saver.luny"))
	world.add_child(saver)
	world.tree_exiting.connect(end_game.bind(bench))
	start_game()


func start_game() -> void:
	var game := Node2D.new()
	game.name = "Game"
	tree.root.add_child(game)
	tree.current_scene = game
	var hero := Node2D.new()
	hero.add_to_group("heroes")
	game.add_child(hero)
	for index: int in count:
		var host: Node2D = enemy.instantiate()
		host.position = Vector2.from_angle(index) * 900.0
		game.add_child(host)


func end_game(bench: Node) -> void:
	tree.current_scene.free()
	tree.current_scene = bench
	bench.remove_from_group("no_save")


func step() -> void:
	if side == "luny":
		Luny.send(saver, "write")


func state() -> PackedFloat64Array:
	var text := FileAccess.get_file_as_string("user://saves/bench.json")
	return [JSON.parse_string(text)["behaviours"].size()]


func expected_state() -> PackedFloat64Array:
	return [2 * count]
