extends "res://case.gd"
## Spawns and scene events, however a game builds its tree and changes its scenes.

const SPAWN := 'Prefab.Instantiate("res://bullet.tscn")'

var level: PackedScene


func _init() -> void:
	save_scene(named(Node2D.new(), "Bullet"), "res://bullet.tscn")
	level = save_scene(named(Node2D.new(), "Level"), "res://level.tscn")


func named(node: Node, node_name: String) -> Node:
	node.name = node_name
	return node


func test_a_spawn_in_awake_goes_into_a_scene_that_the_game_swaps_in() -> void:
	for way in ["free", "queue_free"]:
		var next: Node2D = level.instantiate()
		next.position = Vector2(1000, 0)
		make("On.Awake(%s)" % SPAWN, next)
		scene.call(way)
		root.add_child(next)
		current_scene = next
		scene = next
		await frames(3)
		expect(scene.get_node("Bullet").global_position, Vector2(1000, 0))


func test_a_change_of_scene_after_a_timer_leaves_no_spawn_under_the_root() -> void:
	var autoload := make("On.Update(%s)" % SPAWN).get_parent()
	root.add_child(autoload)
	await frames(2)
	change_scene_to_packed(level)
	await frames(3)
	scene = current_scene
	expect(root.get_children(), [autoload, scene] as Array[Node])
	autoload.free()


func test_a_loading_screen_is_no_scene() -> void:
	var source := 'When.Scene.Loads(Event.Emit("loads")); When.Scene.Unloads(Event.Emit("unloads"))'
	var autoload := make(source).get_parent()
	root.add_child(autoload)
	await frames(1)
	for is_level in [false, true]:
		scene.free()
		scene = level.instantiate()
		root.add_child(scene)
		if is_level:
			current_scene = scene
		await frames(2)
	expect_trace(["unloads", "loads"])
	autoload.free()


func test_a_spawn_under_one_that_has_yet_to_enter_is_placed_in_the_world() -> void:
	scene.position = Vector2(1000, 0)
	var spawner := run(
		(
			"""var a = Var["a"]; var b = Var["b"]; var c = Var["c"]
			On.Awake({0}.At(Vector2(100, 0)).Into(a), {0}.Under(a).At(Vector2(110, 0)).Into(b),
				{0}.Into(c), c.Transform.Position = Vector2(7, 0))"""
			. format([SPAWN])
		)
	)
	await frames(1)
	var places := ["a", "b", "c"].map(func(variable): return spawner.get_var(variable).global_position.x)
	expect(places, [100.0, 110.0, 1007.0])


func test_an_anchored_control_is_spawned_where_it_is_asked_for() -> void:
	var tip := named(Control.new(), "Tip")
	tip.set_anchors_preset(Control.PRESET_CENTER)
	save_scene(tip, "res://tip.tscn")
	var panel := Control.new()
	panel.size = Vector2(200, 100)
	panel.position = Vector2(3, 4)
	for parent: Node in [CanvasLayer.new(), panel, Node2D.new()]:
		run('On.Ready(Prefab.Instantiate("res://tip.tscn").Under(Self).At(Vector2(10, 10)))', parent)
		await frames(1)
		expect(parent.get_node("Tip").global_position, Vector2(10, 10))


func test_a_host_that_asks_to_be_ready_again_awakes() -> void:
	var pooled := GDScript.new()
	pooled.source_code = "extends Node\nfunc _ready(): request_ready()"
	pooled.reload()
	run('On.Awake(Event.Emit("awake"))', pooled.new())
	expect_trace(["awake"])


func test_a_shape_can_be_switched_off_and_on() -> void:
	var body := StaticBody2D.new()
	var shape := named(CollisionShape2D.new(), "Shape")
	body.add_child(shape)
	var source := 'var s = Get.Child("Shape"); On.Event("off").Do(s.Disable()); On.Event("on").Do(s.Enable())'
	var behaviour := run(source, body)
	for event in ["off", "on"]:
		behaviour.send(event)
		await frames(1)
		expect(shape.disabled, event == "off")


func test_a_top_level_spawn_keeps_its_place() -> void:
	save_scene(named(Node3D.new(), "Rock"), "res://rock.tscn")
	var source := '%s(Prefab.Instantiate("%s").Under(Self).Set("top_level", true).Into(Var["made"]))'
	for handler in ["On.Awake", "On.Ready"]:
		var flat := Node2D.new()
		flat.transform = Transform2D(1, Vector2(100, 20))
		var solid := Node3D.new()
		solid.position = Vector3(1, 2, 3)
		var spawners := [run(source % [handler, "Bullet"], flat), run(source % [handler, "Rock"], solid)]
		await frames(1)
		var places := spawners.map(func(spawner): return spawner.get_var("made").global_position)
		expect(places, [Vector2(100, 20), Vector3(1, 2, 3)])


func test_a_spawn_that_waits_has_its_place_and_direction_in_the_world() -> void:
	save_scene(named(Node3D.new(), "Rock"), "res://rock.tscn")
	var host := Node3D.new()
	host.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(10, 0, 0))
	var spawner := run(
		"""var a = null; var b = null
		On.Awake(Prefab.Instantiate("Rock").Under(Self).At(Vector3(1, 2, 3)).Facing(Vector3.Right).Into(a),
			Prefab.Instantiate("Rock").Under(a).At(Vector3(4, 5, 6)).Into(b),
			Var["seen"] = [a.Transform.GlobalPosition, a.Transform.Forward, b.Transform.GlobalPosition])""",
		host
	)
	var expected := [Vector3(1, 2, 3), Vector3.RIGHT, Vector3(4, 5, 6)]
	var rounded := func(vector: Vector3) -> Vector3: return vector.snappedf(0.125)
	expect([spawner.get_var("a").is_inside_tree(), spawner.get_var("seen").map(rounded)], [false, expected])
	await frames(1)
	var a: Node3D = spawner.get_var("a")
	expect([a.global_position, -a.global_basis.z, spawner.get_var("b").global_position].map(rounded), expected)
