extends Node

const IDS: Array[String] = ["potion", "arrow", "gem", "key"]
const WARES: Dictionary[String, Dictionary] = {
	"potion": {"price": 10}, "arrow": {"price": 1}, "gem": {"price": 50}, "key": {"price": 5}
}

var level: float = 1.0
var bag: Dictionary[String, float] = {}
var worth: float = 0.0
var tick: int = 0


func _process(_delta: float) -> void:
	tick += 1
	var id := IDS[tick % 4]
	bag[id] = bag.get(id, 0.0) + level
	if bag[id] > 12.0:
		bag.erase(id)
	worth = 0.0
	for key: String in bag:
		worth += bag[key] * WARES[key].price
