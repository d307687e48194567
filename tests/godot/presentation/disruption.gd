extends "res://stage.gd"
## Spawns, disables, destroys and changes scene from every kind of handler, on a body that touches another.

const HANDLERS := [
	"Do",
	"On.Awake",
	"On.Enabled",
	"On.Ready",
	"On.Heartbeat",
	"On.Update",
	"On.LateUpdate",
	"On.Disabled",
	"On.Destroyed",
	"On.Collision().Begins",
	"On.Collision().Ends",
	'On.Signal("body_entered").Do',
	'On.Signal("body_exited").Do',
	'On.Signal(Get.First("crate"), "tree_exiting").Do',
	'On.Signal(Get.Parent(), "child_entered_tree").Do',
	"When.Scene.Loads",
	"When.Scene.Unloads",
	'Timer("t").In(1).Heartbeats().Do',
]
const ACTIONS := [
	'Prefab.Instantiate("crate"), Prefab.Instantiate("crate").Under(Self)',
	'Get.First("crate").Disable(), Self.Disable(), Self.Enable()',
	'Get.First("crate").Destroy(), Self.Destroy()',
	'Scene.Load("level")',
	"Scene.Reload()",
]


func run() -> void:
	save(body("StaticBody2D"), "crate")
	save(Node2D.new(), "level")
	var ran := 0
	for handler: String in HANDLERS:
		for action: String in ACTIONS:
			await disrupt(handler, action, "res://case%d.tscn" % ran)
			ran += int(Luny.get_global("ran"))
			if not Luny.get_global("ran"):
				print("never ran: ", handler)
	print(ran, " of ", HANDLERS.size() * ACTIONS.size())
	act('When.App.Quits(Debug.Log("quits"), %s)' % ", ".join(ACTIONS), current_scene)


func disrupt(handler: String, action: String, file: String) -> void:
	Luny.set_global("ran", 0)
	var host := body("Area2D")
	act('%s(If(!GVar["ran"]).Then(GVar["ran"] = 1, %s))' % [handler, action], host)
	var level: Node = load("res://level.tscn").instantiate()
	level.add_child(host)
	level.add_child(load("res://crate.tscn").instantiate())
	for node in level.get_children() + host.get_children():
		node.owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	ResourceSaver.save(packed, file)
	change_scene_to_file(file)
	await frames(4)
	for crate in get_nodes_in_group("crate"):
		crate.position.x = 500
	current_scene.add_child(Node.new())
	await frames(4)
	change_scene_to_file("res://level.tscn")
	await frames(3)


func body(kind: String) -> Node:
	var node: Node = ClassDB.instantiate(kind)
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	node.add_child(shape)
	shape.owner = node
	return node


func save(node: Node, file: String) -> void:
	var packed := PackedScene.new()
	node.add_to_group(file, true)
	packed.pack(node)
	ResourceSaver.save(packed, "res://%s.tscn" % file)
	node.free()
