extends "res://workload.gd"
## Every frame builds a script of `count` lines, and starts a behaviour with it.

## About nine blocks a line, which keeps 10,000 lines just under the limit of 100,000 blocks.
const FIVE_LINES: String = """var v{i} = Var.Define("v{i}", {i})
On.Event("hit{i}").Do(
    If(v{i} > 3).Then(v{i} -= 1))
Timer("t{i}").Every(2).Seconds().Do(v{i}.Inc())
On.Event("go{i}").Do(Transform.Move(Vector2(1, 0), v{i}))
"""

var source: String
var builds: int = 0
var host: Node2D


func prepare() -> void:
	for line: int in range(0, count, 5):
		source += FIVE_LINES.format({"i": line})


func populate(world: Node) -> void:
	host = Node2D.new()
	world.add_child(host)


func step() -> void:
	if side == "empty":
		return
	if frame > 0:
		behaviour_of(host).free()
	builds += 1
	var luny_script := LunyScript.new()
	# No two texts are the same, so no cache can help.
	luny_script.source = source + "// %d" % builds
	add_behaviour(host, luny_script)


func state() -> PackedFloat64Array:
	behaviour_of(host).send("hit5")
	return variables(host, ["v5"])


func expected_state() -> PackedFloat64Array:
	return [4.0]
