extends Node

var shield = Node.new()


func _ready():
	_add(shield, "Shield", self)
	for number in 3:
		_add(Node.new(), "Coin%d" % number, self)


func _add(node, title, parent):
	node.name = title
	parent.add_child(node)
	return node
