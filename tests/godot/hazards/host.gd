extends Node2D
## A host whose own code is on the stack while its behaviour runs, and goes on afterwards.

signal struck


class Helper:
	extends Object
	var visits := []

	func provoke(host: Node, place: String) -> void:
		host.provoke(place)
		visits.append(place)


var spare := Node2D.new()
var helper := Helper.new()
var endless := ["callv"]
var hits := []


func _init() -> void:
	endless.append(endless)
	spare.add_user_signal("struck")


func provoke(place: String) -> void:
	match place:
		"gdscript":
			$Brain.send("hit")
		"signal":
			struck.emit()
		"notification":
			process_mode = PROCESS_MODE_DISABLED
	hits.append(name + "!")
