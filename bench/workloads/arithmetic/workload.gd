extends "res://workload.gd"
## Arithmetic and branches on ten variables, with no call to the engine.

const NAMES: Array[String] = [
	"heat", "fuel", "thrust", "speed", "height", "charge", "wear", "score", "stalls", "refills"
]


## Hosts start apart, so that they do not all take the same branches.
func equip(host: Node) -> void:
	super(host)
	vary(host, "heat", 20.0 + hosts.size() * 37 % 70)
	vary(host, "fuel", 5.0 + hosts.size() * 53 % 97)


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, NAMES)
