extends "res://workload.gd"
## A job of the kind that games do. The empty side has the same scene, with hosts that have no script.

const SEED: int = 1

## The others that go round, and the centre of each one's circle.
var wanderers: Dictionary[Node2D, Vector2] = {}


func populate(world: Node) -> void:
	Luny.set_seed(SEED)
	BenchRandom.set_seed(SEED)
	wanderers.clear()
	add_scenery(world)
	add_hosts(world)


## Adds whatever the hosts deal with.
func add_scenery(_world: Node) -> void:
	pass


func step() -> void:
	for wanderer: Node2D in wanderers:
		wanderer.position = wanderers[wanderer] + Vector2.from_angle(frame / 30.0) * 40.0


func add_other(world: Node, other: Node, group: StringName) -> void:
	other.add_to_group(group)
	world.add_child(other)
	others.append(other)


## Adds members of a group that cover a disc, and that move in every frame. A lone one is at the centre.
func add_wanderers(world: Node, group: StringName, members: int = 1, radius: float = 0.0) -> void:
	for index: int in members:
		var wanderer := Node2D.new()
		wanderers[wanderer] = Vector2.from_angle(index * 2.39996 + 1.0) * radius * sqrt((index + 0.5) / members)
		add_other(world, wanderer, group)


## Gives each of the others `other.luny` or `other.gd`.
func equip_others() -> void:
	for other: Node in others:
		if side == "luny":
			add_behaviour(other, own("other.luny"))
		elif side == "gdscript":
			other.set_script(own("other.gd"))


func sprite_at(place: Vector2) -> Sprite2D:
	var sprite := Sprite2D.new()
	sprite.position = place
	return sprite


func add_part(host: Node, part: Node, name: String) -> void:
	part.name = name
	host.add_child(part)


func add_box(body: Node, size: Vector2, place := Vector2.ZERO) -> void:
	var box := RectangleShape2D.new()
	box.size = size
	var shape := CollisionShape2D.new()
	shape.shape = box
	shape.position = place
	body.add_child(shape)


## A number from 0 to 1 that differs from host to host, so that they do not all take the same branches.
func share() -> float:
	return fmod(hosts.size() * 0.6180339887 + 0.1, 1.0)


## Where a node is, where it faces and how large it is.
func pose(node: Node) -> PackedFloat64Array:
	var transform := (node as Node2D).transform
	return numbers([transform.origin, transform.x, transform.y])
