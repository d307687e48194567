extends "chaos.gd"
## The same chaos, with each script on its host itself.

var lives := {}


func _initialize() -> void:
	node_added.connect(watch)
	super()


func watch(node: Node) -> void:
	if node.is_in_group("behaviours"):
		watch_once(node)


func equip(host: Node) -> void:
	host.set_script(actor)
	host.add_to_group("behaviours", true)


func host_of(behaviour: Node) -> Node:
	return behaviour


func life_of(behaviour: Node) -> Life:
	watch_once(behaviour)
	return lives[behaviour.get_instance_id()]


func watch_once(node: Node) -> void:
	if node.get_instance_id() not in lives:
		lives[node.get_instance_id()] = Life.new()
		node.connect("emitted", lives[node.get_instance_id()].record)


func configure(behaviour: Node, setting: String, value: Variant) -> void:
	behaviour.set("luny/" + setting, value)


func detach(behaviour: Node) -> void:
	behaviour.remove_from_group("behaviours")
	behaviour.set_script(null)


## The host gets the script while it is in the tree, unless it has it.
func move(_behaviour: Node, host: Node) -> void:
	if host.get_script():
		return
	var id := host.get_instance_id()
	if id in lives:
		lives[id].state = "new"
	else:
		host.script_changed.connect(watch_once.bind(host), CONNECT_ONE_SHOT)
	equip(host)
