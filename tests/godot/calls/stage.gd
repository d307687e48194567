extends RefCounted
## The nodes of one trial, and what its calls gave.

const Places := preload("places.gd")
const PlainHost := preload("plain_host.gd")
const PLAIN_FORMS := {
	TYPE_INT: TYPE_FLOAT,
	TYPE_STRING_NAME: TYPE_STRING,
	TYPE_VECTOR2I: TYPE_VECTOR2,
	TYPE_VECTOR3I: TYPE_VECTOR3,
}

## The numbers in the names that Godot makes up, and in ids.
static var serial_numbers := RegEx.create_from_string("(?<=[@#])-?\\d+")

var trial: Dictionary
var moment: String
var twin: RefCounted
var has_acted := false
var top := Node.new()
var parent := Node.new()
var sibling := Node.new()
var child := Node.new()
var spare := Node.new()
var gone: Variant = Node.new()
var it: Node
var host: Node
var made := []
var out := []
## Each result, and then each property of `it`, as text. Empty until the right calls have all been made.
var outcome := {}


func _init(planned: Dictionary, gdscript: GDScript) -> void:
	trial = planned
	moment = Places.ALL[trial.place][1]
	twin = gdscript.new()
	gone.free()
	made = trial.made.map(ClassDB.instantiate)
	it = ClassDB.instantiate(trial["class"])
	host = it if trial.is_host else ClassDB.instantiate(Places.ALL[trial.place][2])
	# A VisibleOnScreenEnabler2D disables its parent.
	host.process_mode = Node.PROCESS_MODE_PAUSABLE
	it.add_to_group("actors")
	adopt(top, parent, "Parent")
	adopt(parent, it, "It")
	adopt(parent, sibling, "Sibling")
	adopt(it, child, "Child")
	give_shape(it)
	if host != it:
		adopt(parent, host, "Host")
		give_shape(host)
	for body: Node in [StaticBody2D.new(), StaticBody3D.new()]:
		give_shape(body)
		# Bodies with one centre part in any direction.
		body.position.x = 0.125
		adopt(top, body, body.get_class())


func adopt(above: Node, node: Node, title: String) -> void:
	node.name = title
	above.add_child(node)


func give_shape(node: Node) -> void:
	if node is CollisionObject2D or node is CollisionObject3D:
		var is_flat := node is Node2D
		var holder: Node = CollisionShape2D.new() if is_flat else CollisionShape3D.new()
		holder.shape = CircleShape2D.new() if is_flat else SphereShape3D.new()
		adopt(node, holder, "Shape")


## Without a script, plain GDScript stands in for it.
func attach(luny_script: LunyScript) -> void:
	var carrier := host
	if not trial.is_own:
		carrier = LunyBehaviour.new() if luny_script else Node.new()
		adopt(host, carrier, "Brain")
	if luny_script:
		carrier.set("script" if trial.is_own else "luny_script", luny_script)
	else:
		carrier = carrier if moment in ["exit", "end"] else host
		carrier.set_script(PlainHost)
		carrier.stage = self


## Brings about the trial's event, unless it comes by itself.
func provoke() -> void:
	match trial.place:
		"event", "function" when host is PlainHost:
			host.reach("call")
		"event":
			Luny.send(host, "go")
		"function":
			Luny.call_function(host, "go")
		"signal":
			host.name = "Renamed"
		"tree signal":
			adopt(host, Node.new(), "Late")
		"input", "_input":
			press(true)
		"disabled", "destroyed", "clean-up":
			host.call("queue_free" if trial.is_queued else "free")


func press(is_down: bool) -> void:
	var event := InputEventAction.new()
	event.action = "ui_accept"
	event.pressed = is_down
	Input.parse_input_event(event)


func take_turn() -> bool:
	var is_first := not has_acted
	has_acted = true
	return is_first


func ignore(..._arguments: Array) -> void:
	pass


func rehearse() -> void:
	twin.rehearse(self)
	out.clear()


func act_in_gdscript() -> void:
	twin.act(self)
	finish()


func finish() -> void:
	outcome["results"] = describe(out)
	if is_instance_valid(it):
		for property: Dictionary in it.get_property_list():
			if property.usage & PROPERTY_USAGE_STORAGE:
				outcome[property.name] = describe(it.get(property.name))


## A value as a Luny script sees it, without what differs from one stage to the next.
func describe(value: Variant) -> String:
	var type := typeof(value)
	if type == TYPE_OBJECT:
		return value.get_class() if is_instance_valid(value) else "<null>"
	if type == TYPE_DICTIONARY:
		return describe([value.keys(), value.values()])
	if type >= TYPE_ARRAY:
		return "[%s]" % ", ".join(Array(value).map(describe))
	if type in [TYPE_RID, TYPE_CALLABLE] or type in [TYPE_INT, TYPE_FLOAT] and abs(value) > 1 << 32:
		return "an id"
	return serial_numbers.sub(str(type_convert(value, PLAIN_FORMS.get(type, type))), "", true)


func clear() -> void:
	has_acted = true
	if "input" in trial.place:
		press(false)
	top.free()
	for node: Variant in [parent, sibling, host, it, child, spare] + made + out:
		if is_instance_valid(node) and node is Node and not node.is_inside_tree() and not node.get_parent():
			node.free()
