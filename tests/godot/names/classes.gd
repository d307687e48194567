extends "res://case.gd"
## The classes of the engine and the project, autoloads and resources.


func test_classes_of_the_engine() -> void:
	var grid := "let g = AStarGrid2D.new(); g.region = Rect2i(0, 0, 3, 3); g.update(); "
	expect(result_of(grid + "return g.get_id_path(Vector2i(0, 0), Vector2(2, 0))[1]"), Vector2(1, 0))
	expect(result_of('return JSON.parse_string("{\\"a\\": [1]}").a[0]'), 1.0)
	expect(result_of("return JSON.stringify({a: [1, 2.5]})"), '{"a":[1,2.5]}')
	expect(result_of("return [Node.PROCESS_MODE_ALWAYS, Node.ProcessMode.PROCESS_MODE_ALWAYS]"), [3.0, 3.0])
	expect(result_of("return [Key.KEY_A, OS.get_name()]"), [65.0, OS.get_name()])
	expect(result_of("return [it is Node2D, it is Sprite2D, Rect2() is Rect2]", [scene]), [true, false, true])
	expect(result_of('return load("res://item.gd")'), Item)
	expect(result_of("return LunyScript.new().get_diagnostics().size()"), 0.0)


func test_one_test_of_class_serves_objects_of_all_kinds() -> void:
	var tests := run("func f(it) { return [it is Node, it is LunyBehaviour, it is Shape, it is Item] }")
	expect(tests.call_function("f", [scene]), [true, false, false, false])
	expect(tests.call_function("f", [tests]), [true, true, false, false])
	expect(tests.call_function("f", [Item.new()]), [false, false, true, true])


func test_a_plain_path_stays_loaded_until_the_scene_changes() -> void:
	var paths := ["res://plain.tres", "res://computed.tres"]
	for path: String in paths:
		ResourceSaver.save(Curve.new(), path)
	var body := 'return [load("res://plain.tres").point_count, load(it).point_count]'
	expect(result_of(body, ["res://computed.tres"]), [0.0, 0.0])
	expect(paths.map(ResourceLoader.has_cached), [true, false])
	change_scene_to_node(Node.new())
	await frames(3)
	expect(ResourceLoader.has_cached("res://plain.tres"), false)


func test_2d_nodes_and_3d_shapes_can_be_made() -> void:
	var made := 0
	for name: String in ClassDB.get_class_list():
		var is_plain := ClassDB.is_parent_class(name, "Node2D") or ClassDB.is_parent_class(name, "Shape3D")
		if is_plain and ClassDB.can_instantiate(name):
			var object: Object = result_of("return %s.new()" % name)
			expect(object.get_class(), name)
			made += 1
			if object is Node:
				object.free()
	expect(made > 40, true)


func test_classes_and_autoloads_of_the_project() -> void:
	expect(result_of("return [Item.new().price, Item.new(7).price, Item.total([1, 2])]"), [5.0, 7.0, 3.0])
	expect(result_of("return [Item.Rarity.RARE, Item.SIZES[1], Item.CORNERS]"), [1.0, 2.0, 4.0])
	expect(result_of("let before = Item.made; Item.new(); Item.made += 10; return Item.made - before"), 11.0)
	expect(
		result_of("return [it is Item, it is Shape, it is Node, Self is Item]", [Item.new()]),
		[true, true, false, false]
	)
	expect(result_of("Game.score += Game.LIVES + Game.Mode.PLAY; return Game.score"), 5.0)
