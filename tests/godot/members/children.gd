extends "res://case.gd"
## `Get.Child` and `Get.Node` give what a fresh search would, while the tree changes at random.

const NAMES := ["A", "B", "C"]
const SOURCE := """var child = Get.Child("A")
var node = Get.Node("B/C")
var unique = Get.Node("%C")
var report = Self.Call("check", child, node, unique)
On.Update(report, Self.Call("change"), report, report)
On.Event("look").Do(report)
On.Signal("child_entered_tree").Do(report)
On.Signal("child_exiting_tree").Do(report)"""


class Host:
	extends Node
	var random := RandomNumberGenerator.new()
	var checks := 0
	var found := 0

	func nearest(wanted: String) -> Node:
		var waiting := get_children()
		for node: Node in waiting:
			if node.name == wanted:
				return node
			waiting.append_array(node.get_children())
		return null

	func check(child: Variant, node: Variant, unique: Variant) -> void:
		var expected := [nearest("A"), get_node_or_null("B/C"), get_node_or_null("%C")]
		if child != expected[0] or node != expected[1] or unique != expected[2]:
			push_error("expected %s, got %s" % [expected, [child, node, unique]])
		checks += 1
		found += int(child != null and node != null)

	func any(nodes: Array) -> Variant:
		return nodes[random.randi() % nodes.size()]

	func change() -> void:
		var nodes := find_children("*", "Node2D", true, false)
		var node: Node = any(nodes) if nodes else null
		var parent: Node = any(nodes + [self, self])
		match random.randi() % 8 if nodes.size() > 4 else 0:
			0, 1 when nodes.size() < 12:
				node = Node2D.new()
				node.name = any(NAMES)
				node.ready.connect(get_node("Brain").send.bind("look"))
				parent.add_child(node, true, INTERNAL_MODE_BACK if random.randf() < 0.1 else INTERNAL_MODE_DISABLED)
			2:
				node.free()
			3, 4:
				node.name = any(NAMES)
			5 when node in node.get_parent().get_children():
				node.get_parent().move_child(node, 0)
			6 when parent != node and not node.is_ancestor_of(parent):
				node.reparent(parent)


func test_a_tree_that_changes_at_random() -> void:
	for seed_number: int in 4:
		var host := Host.new()
		host.random.seed = seed_number
		for path: Array in [[".", "A"], [".", "B"], ["B", "C"]]:
			var node := Node2D.new()
			node.name = path[1]
			host.get_node(path[0]).add_child(node)
		var unique := host.get_node("B/C")
		unique.owner = host
		unique.unique_name_in_owner = true
		var behaviour := make(SOURCE, host)
		behaviour.name = "Brain"
		scene.add_child(host)
		await frames(1)
		if is_instance_valid(unique):
			unique.owner = null
		for frame: int in 150:
			host.change()
			await frames(1)
		expect([host.checks > 450, host.found > 0], [true, true])
		behaviour.free()
		host.free()
