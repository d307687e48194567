extends RefCounted
## Makes the hosts, and hides whether a behaviour is a host's own script or a child of it.

const Life := preload("life.gd")
const Watched := preload("watched.gd")
const CLASSES: Array[String] = ["Node2D", "Node3D", "Control", "Area2D"]

var actor: LunyScript = load("res://actor.luny")
var scenes: Array[String] = []
## Those of the hosts' own scripts, by the node's id.
var lives := {}


## Writes a scene for each class and way of attaching, and gives a level that has one of each.
func make_level() -> PackedScene:
	var level := Node2D.new()
	for host_class: String in CLASSES:
		for is_own: bool in [false, true]:
			scenes.append("res://%s%s.tscn" % ["Own" if is_own else "", host_class])
			var host := save(make_host(host_class, is_own), scenes[-1]).instantiate()
			level.add_child(host, true)
			host.owner = level
	return save(level, "res://level.tscn")


## A control has two behaviours.
func make_host(host_class: String, is_own: bool) -> Node:
	var host: Node = ClassDB.instantiate(host_class)
	if host is Area2D:
		var shape := CollisionShape2D.new()
		shape.shape = CircleShape2D.new()
		host.add_child(shape)
	if is_own:
		equip(host)
	for index: int in int(host is Control) + int(not is_own):
		var behaviour := Watched.new()
		behaviour.luny_script = actor
		behaviour.add_to_group("behaviours", true)
		host.add_child(behaviour, true)
	for child: Node in host.get_children():
		child.owner = host
	host.add_to_group("actors", true)
	return host


func equip(host: Node) -> void:
	host.set_script(actor)
	host.add_to_group("behaviours", true)


func save(node: Node, path: String) -> PackedScene:
	var packed := PackedScene.new()
	packed.pack(node)
	node.free()
	ResourceSaver.save(packed, path)
	return load(path)


func watch(node: Node) -> void:
	if node.get_script() == actor:
		life_of(node)


func forget_the_freed() -> void:
	for id: int in lives.keys():
		if not is_instance_id_valid(id):
			lives.erase(id)


func host_of(behaviour: Node) -> Node:
	return behaviour.get_parent() if behaviour is Watched else behaviour


func life_of(behaviour: Node) -> Life:
	if behaviour is Watched:
		return behaviour.handlers
	if behaviour.get_instance_id() not in lives:
		var life := Life.new(behaviour, "handlers")
		life.begin()
		behaviour.connect("emitted", life.record)
		lives[behaviour.get_instance_id()] = life
	return lives[behaviour.get_instance_id()]


## What is sent to a host also goes to its children, and warns if one has not awoken.
func is_listening(behaviour: Node) -> bool:
	var is_new := func(child: Node) -> bool: return child is Watched and child.handlers.state == "new"
	return life_of(behaviour).is_active() and not behaviour.get_children().any(is_new)


func configure(behaviour: Node, setting: String, value: Variant) -> void:
	behaviour.set(setting if behaviour is Watched else "luny/" + setting, value)


func detach(behaviour: Node) -> void:
	if behaviour is Watched:
		behaviour.free()
	else:
		behaviour.remove_from_group("behaviours")
		behaviour.set_script(null)


## A child moves to the host. For an own script, a host that has none gets it while it is in the tree.
func move(behaviour: Node, host: Node) -> void:
	if behaviour is Watched:
		behaviour.reparent(host)
	elif not host.get_script():
		if host.get_instance_id() in lives:
			life_of(host).begin()
		else:
			host.script_changed.connect(life_of.bind(host), CONNECT_ONE_SHOT)
		equip(host)
