extends RefCounted
## One job, done by several sides. A workload's folder holds its `workload.gd` and each side's script.
##
## | Side | Who does the job |
## |---|---|
## | `empty` | Nobody. Its frame is subtracted from the others. |
## | `luny` | A `LunyBehaviour` with `each.luny` under each host. |
## | `blocks` | The same with `blocks.luny`, which has Luny's blocks in place of Godot's names. |
## | `gdscript` | `each.gd` on each host. |
## | `loop` | `loop.gd` on the hosts' parent. |
## | `floor` | A `BenchFloor`, which has a job of the folder's name. |
## | `nodes` | Nobody, but each host has a plain `Node` in place of a behaviour. |

const WARM_UP_FRAMES: int = 3

var count: int
var side: String
var frame: int
## Whether the side `luny` has its script on each host itself.
var is_own: bool
var hosts: Array[Node] = []
## The nodes that the hosts deal with, in the order in which the floor expects them.
var others: Array[Node] = []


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
	if side == "floor":
		var floor_loop := BenchFloor.new()
		floor_loop.name = "Floor"
		floor_loop.assign(folder().get_file(), hosts, others)
		world.add_child(floor_loop)


func equip(host: Node) -> void:
	match side:
		"luny" when is_own:
			host.set_script(own("each.luny"))
		"luny":
			add_behaviour(host, own("each.luny"))
		"blocks":
			add_behaviour(host, own("blocks.luny"))
		"gdscript":
			host.set_script(own("each.gd"))
		"nodes":
			host.add_child(Node.new())


func add_behaviour(host: Node, luny_script: LunyScript) -> void:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = luny_script
	host.add_child(behaviour)


func behaviour_of(host: Node) -> LunyBehaviour:
	return host.get_child(-1)


## The values of these variables, on any side. The floor leaves its own in the host's metadata.
func variables(host: Node, names: Array[String]) -> PackedFloat64Array:
	var values: Array = []
	for name: String in names:
		match side:
			"gdscript":
				values.append(host.get(name))
			"floor":
				values.append(host.get_meta(name))
			_:
				values.append(Luny.get_var(host, name))
	return numbers(values)


## The components of vectors and colours, and a small hash of each string.
func numbers(values: Array) -> PackedFloat64Array:
	var flat: PackedFloat64Array = []
	for value: Variant in values:
		match typeof(value):
			TYPE_VECTOR2:
				flat.append_array([value.x, value.y])
			TYPE_VECTOR3:
				flat.append_array([value.x, value.y, value.z])
			TYPE_COLOR:
				flat.append_array([value.r, value.g, value.b, value.a])
			TYPE_STRING, TYPE_STRING_NAME:
				flat.append(str(value).hash() % 997)
			TYPE_BOOL, TYPE_INT, TYPE_FLOAT:
				flat.append(float(value))
			_:
				flat.append(NAN)
	return flat


func folder() -> String:
	return (get_script() as Script).resource_path.get_base_dir()


## A file in the workload's folder.
func own(file: String) -> Resource:
	return load(folder().path_join(file))


## One of `count` points that cover a disc evenly.
func spread(index: int, radius: float) -> Vector2:
	return Vector2.from_angle(index * 2.39996) * radius * sqrt((index + 0.5) / count)


## Gives one host its own first value of a variable, on any side.
func vary(host: Node, name: String, value: Variant) -> void:
	match side:
		"gdscript":
			host.set(name, value)
		"floor":
			host.set_meta(name, value)
		"luny", "blocks":
			Luny.set_var(host, name, value)


## The state in which every host has the one value given.
func for_each_host(value: float) -> PackedFloat64Array:
	var values: PackedFloat64Array = []
	values.resize(count)
	values.fill(value)
	return values
