extends RefCounted
## One job, done by several sides. A workload's folder holds its `workload.gd` and each side's script.
##
## | Side | Who does the job |
## |---|---|
## | `empty` | Nobody. Its frame is subtracted from the others. |
## | `luny` | A `LunyBehaviour` with `each.luny` under each host. |
## | `gdscript` | `each.gd` on each host. |
## | `loop` | `loop.gd` on the hosts' parent. |
## | `floor` | A `BenchFloor` as the hosts' parent. |
## | `nodes` | Nobody, but each host has a plain `Node` in place of a behaviour. |

var count: int
var side: String
var frame: int
var hosts: Array[Node] = []


## Runs once, before any side.
func prepare() -> void:
	pass


## Fills the world, which is not yet in the tree.
func populate(world: Node) -> void:
	if side != "empty":
		add_hosts(world)


## Runs at the start of every frame, on every side.
func step() -> void:
	pass


## What the sides must agree on at the end.
func state() -> PackedFloat64Array:
	var values: PackedFloat64Array = []
	for host: Node in hosts:
		values.append_array(state_of(host))
	return values


## The state worked out another way, for a workload with one side.
func expected_state() -> PackedFloat64Array:
	return []


func state_of(_host: Node) -> PackedFloat64Array:
	return []


func new_host(_index: int) -> Node:
	return Node.new()


func new_parent() -> Node:
	var parent := Node.new()
	if side == "loop":
		parent.set_script(own("loop.gd"))
	return parent


func add_hosts(world: Node) -> void:
	var parent := new_parent()
	world.add_child(parent)
	for index: int in count:
		var host := new_host(index)
		equip(host)
		parent.add_child(host)
		hosts.append(host)


func equip(host: Node) -> void:
	match side:
		"luny":
			add_behaviour(host, own("each.luny"))
		"gdscript":
			host.set_script(own("each.gd"))
		"nodes":
			host.add_child(Node.new())


func add_behaviour(host: Node, luny_script: LunyScript) -> void:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = luny_script
	host.add_child(behaviour)


func behaviour_of(host: Node) -> LunyBehaviour:
	return host.get_child(0)


## The values of these variables, on either side.
func variables(host: Node, names: Array[String]) -> PackedFloat64Array:
	var values: PackedFloat64Array = []
	for name: String in names:
		values.append(host.get(name) if side == "gdscript" else behaviour_of(host).get_var(name))
	return values


## A file in the workload's folder.
func own(file: String) -> Resource:
	return load((get_script() as Script).resource_path.get_base_dir().path_join(file))


## One of `count` points that cover a disc evenly.
func spread(index: int, radius: float) -> Vector2:
	return Vector2.from_angle(index * 2.39996) * radius * sqrt((index + 0.5) / count)


## Gives one host its own first value of a variable, on either side.
func vary(host: Node, name: String, value: float) -> void:
	if side == "gdscript":
		host.set(name, value)
	else:
		behaviour_of(host).set_var(name, value)


## The state in which every host has the one value given.
func for_each_host(value: float) -> PackedFloat64Array:
	var values: PackedFloat64Array = []
	values.resize(count)
	values.fill(value)
	return values
