extends "res://case.gd"
## A crowd that is run many at a time ends exactly like one whose members each have an order of their own.

const COUNT := 150
const HUNT := """var prey = Get.First("%s")
var hits = Var.Define("hits", 0)
On.Update(Var["seen"] = Self.DistanceTo(prey))
StateMachine("ai",
	State("chase").Update(Transform.MoveTowards(prey, 300)).When(Self.DistanceTo(prey) < 20).GoTo("bite"),
	State("bite").Update(hits.Inc(), Transform.MoveTowards(prey, -120)).After(0.2).Seconds().GoTo("chase"),
)
On.Awake(Var["seen"] = 0)"""


class Pusher:
	extends Node2D
	var next: Node2D

	func _notification(what: int) -> void:
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED and next:
			next.position.x += 1


## `arrange` gets the hosts and the prey before the behaviours are added.
func compare(make_host: Callable, pose: Variant, arrange: Callable) -> void:
	var crowds := []
	for is_single: bool in [false, true]:
		var group := "prey %s" % is_single
		var parent: Node = make_host.call(-1)
		var prey: Node = make_host.call(-1)
		parent.transform = pose
		prey.add_to_group(group)
		scene.add_child(prey)
		scene.add_child(parent)
		var hosts: Array = range(COUNT).map(make_host)
		hosts.map(parent.add_child)
		arrange.call(hosts, prey)
		var hunt := script_of(HUNT % group)
		for index in hosts.size():
			var behaviour := LunyBehaviour.new()
			behaviour.luny_script = hunt
			behaviour.order = index + 1 if is_single else 0
			hosts[index].add_child(behaviour)
		if hosts[70].has_meta("startles"):
			var startle := func(_machine, _from, _to): hosts[71].position *= 1.5
			hosts[70].get_child(-1).state_changed.connect(startle)
		crowds.append(hosts)
	await frames(45)
	var bites := 0.0
	for index in COUNT:
		expect(state_of(crowds[0][index]), state_of(crowds[1][index]))
		bites += crowds[0][index].get_child(-1).get_var("hits")
	expect(bites > COUNT, true)


func state_of(host: Node) -> Array:
	var behaviour: LunyBehaviour = host.get_child(-1)
	return [host.position, behaviour.get_state("ai"), behaviour.get_var("hits"), behaviour.get_var("seen")]


func flat(index: int) -> Node:
	var host := Pusher.new() if index == 100 else Node2D.new()
	host.position = Vector2.from_angle(index) * index
	return host


func solid(index: int) -> Node:
	var host := Node3D.new()
	host.position = Vector3(cos(index), 0.3, sin(index)) * index
	return host


func disturb(hosts: Array, _prey: Node) -> void:
	hosts[20].top_level = true
	hosts[41].reparent(hosts[40])
	hosts[70].set_meta("startles", true)
	hosts.insert(130, hosts[129])


func test_in_2d_under_a_skewed_parent() -> void:
	var arrange := func(hosts: Array, prey: Node) -> void:
		hosts[100].next = hosts[101]
		hosts[100].set_notify_local_transform(true)
		disturb(hosts, prey)
	await compare(flat, Transform2D(0.7, Vector2(2, -0.5), 0.2, Vector2(10, 20)), arrange)


func test_in_3d_under_a_scaled_parent() -> void:
	var basis := Basis(Vector3.UP, 0.7).scaled(Vector3(1, 2, 0.5))
	await compare(solid, Transform3D(basis, Vector3(3, 4, 5)), disturb)


func test_with_the_prey_carried_by_a_hunter() -> void:
	var arrange := func(hosts: Array, prey: Node) -> void:
		prey.reparent(hosts[30], false)
		prey.position = Vector2(21, 3)
	var slow := func(index: int) -> Node:
		var host := flat(index)
		host.position += Vector2(120, 0) if index != 30 else Vector2.ZERO
		return host
	await compare(slow, Transform2D.IDENTITY, arrange)
