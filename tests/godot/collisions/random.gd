extends "res://checked.gd"
## Plays random scenes, and compares what scripts hear with Godot's own signals and slide collisions.

const KINDS := [
	"Area", "Area", "StaticBody", "AnimatableBody", "RigidBody", "RigidBody", "CharacterBody", "CharacterBody"
]
const EAR := 'On.Collision().Stays(Event.Emit("touch", [Other, Collision.Normal]))'
## The variable LUNY_SCENES asks for more.
const SCENES := 4
const STEPS := 120
## Godot's signals come up to this many steps after the two have met.
const DELAY := 2

var random := RandomNumberGenerator.new()
var step := 0
## For each listener and other object, the steps in which Luny has them touch, and in which Godot does.
var lunys := {}
var godots := {}
var signalled := {}
var exceptions := []
var compared := {}


class Driver:
	extends Node
	var play: Callable
	var areas: Array

	func _physics_process(delta: float) -> void:
		play.call(delta)

	# Areas move between steps. In a step, Godot would test where they go against where bodies have been.
	func _process(delta: float) -> void:
		for area: Node in areas:
			area.position += area.get_meta("velocity", area.position * 0) * delta / 2


func test_random_scenes() -> void:
	for scene_seed in maxi(SCENES, int(OS.get_environment("LUNY_SCENES"))):
		random.seed = scene_seed
		var driver := Driver.new()
		var nodes := build()
		driver.play = play.bind(nodes)
		driver.areas = nodes.filter(func(node: Node) -> bool: return node.is_class(class_of("Area")))
		root.add_child(driver)
		await steps(STEPS)
		compare("seed %d" % scene_seed)
		clear()
		for record: Variant in [lunys, godots, signalled, exceptions]:
			record.clear()
		step = 0
	for kind in ["Area", "RigidBody", "CharacterBody"]:
		expect("enough reports of " + kind, compared.get(kind, 0) > 30, true)


func build() -> Array:
	var nodes := []
	for wall: Array in [[0, 7, 16, 2], [0, -7, 16, 2], [7, 0, 2, 16], [-7, 0, 2, 16]]:
		nodes.append(add("StaticBody", wall[0], wall[1], box(wall[2], wall[3])))
		nodes[-1].collision_layer = 3
	for index in 25:
		var kind: String = KINDS[random.randi() % KINDS.size()]
		var shape := box(random.randf_range(0.5, 1.5), 1) if random.randf() < 0.5 else round_shape(
			"ball" if random.randf() < 0.5 else "capsule"
		)
		var node := add(kind, index % 5 * 2.2 - 4.4 + random.randf_range(-0.3, 0.3), index / 5 * 2.2 - 4.4, shape)
		node.collision_layer = random.randi_range(1, 3)
		node.collision_mask = random.randi_range(1, 3)
		if kind == "StaticBody" and shape.shape is RectangleShape2D:
			shape.one_way_collision = random.randf() < 0.7
		equip(node, kind)
		nodes.append(node)
	var bodies := nodes.slice(4).filter(func(node: Node) -> bool: return not node.is_class(class_of("Area")))
	for index in 20:
		var pair := [bodies[random.randi() % bodies.size()], bodies[random.randi() % bodies.size()]]
		if pair[0] != pair[1]:
			pair[0].add_collision_exception_with(pair[1])
			exceptions.append_array([pair, [pair[1], pair[0]]])
	for node: Node in nodes:
		give(node, EAR).emitted.connect(hear.bind(node))
	return nodes


func class_of(kind: String) -> String:
	return kind + ("3D" if solid else "2D")


func equip(node: Node, kind: String) -> void:
	node.set_meta("kind", kind)
	if kind == "RigidBody":
		node.contact_monitor = true
		node.max_contacts_reported = 32
		node.can_sleep = false
		node.physics_material_override = PhysicsMaterial.new()
		node.physics_material_override.bounce = random.randf()
		node.set("axis_lock_linear_z", true)
	if kind == "CharacterBody" and random.randf() < 0.5:
		node.set_meta("walker", attach(node, "walker"))
	for other in ["body", "area"]:
		if node.has_signal(other + "_entered"):
			node.connect(other + "_entered", func(it: Node) -> void: signalled[[node, it]] = true)
			node.connect(other + "_exited", func(it: Node) -> void: signalled.erase([node, it]))


func play(delta: float, nodes: Array) -> void:
	for pair: Array in signalled:
		note(godots, pair)
	for node: Node in nodes:
		var kind: String = node.get_meta("kind", "StaticBody")
		if step % 30 == 0:
			node.set_meta("velocity", at(random.randf_range(-5, 5), random.randf_range(-5, 5)))
			node.set("linear_velocity" if kind == "RigidBody" else "velocity", node.get_meta("velocity"))
		if kind == "AnimatableBody":
			node.position += node.get_meta("velocity") * delta * 0.1
		elif kind == "CharacterBody":
			slide(node)
	step += 1


func slide(character: Node) -> void:
	if character.has_meta("walker"):
		character.get_meta("walker").set_var("velocity", character.get_meta("velocity"))
	else:
		character.velocity = character.get_meta("velocity")
		character.move_and_slide()
	for index: int in character.get_slide_collision_count():
		note(godots, [character, character.get_slide_collision(index).get_collider()])


func hear(_event: StringName, value: Array, node: Node) -> void:
	var other: Node = value[0]
	note(lunys, [node, other])
	expect("%s hears its exception %s" % [node, other], [node, other] in exceptions, false)
	var is_in_mask: bool = node.collision_mask & other.collision_layer != 0
	expect("%s hears %s outside its mask" % [node, other], is_in_mask, true)
	if node is CharacterBody2D and other is StaticBody2D and other.get_child(0).one_way_collision:
		expect("%s hears the underside of %s" % [node, other], value[1].y < 0, true)


func note(record: Dictionary, pair: Array) -> void:
	record.get_or_add(pair, {})[step] = true


## Whether `record` has the pair in any step from `first` to `last`.
func has_any(record: Dictionary, pair: Array, first: int, last: int) -> bool:
	return range(first, last + 1).any(func(when: int) -> bool: return when in record.get(pair, {}))


func compare(title: String) -> void:
	for pair: Array in godots:
		var kind: String = pair[0].get_meta("kind")
		# A rigid body also reports what only has it in its own mask.
		if pair[0].collision_mask & pair[1].collision_layer == 0:
			continue
		for when: int in godots[pair]:
			if when > DELAY and when < STEPS - DELAY:
				compared[kind] = compared.get(kind, 0) + 1
				var is_heard := has_any(lunys, pair, when - DELAY, when + 1)
				expect("%s: only Godot has %s in step %d" % [title, pair, when], is_heard, true)
	for pair: Array in lunys:
		for when: int in lunys[pair]:
			if pair[0].get_meta("kind", "") == "Area" and when < STEPS - DELAY:
				var is_reported := has_any(godots, pair, when, when + DELAY)
				expect("%s: only Luny has %s in step %d" % [title, pair, when], is_reported, true)
