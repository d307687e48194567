extends "res://workload.gd"
## Every frame builds a script of `count` lines, and starts a behaviour with it.

const FOUR_LINES: String = """var v{i} = Var.Define("v{i}", {i})
On.Event("hit{i}").Do(If(v{i} > 3).Then(v{i} -= 1))
Timer("t{i}").Every(2).Seconds().Do(v{i}.Inc())
On.Event("go{i}").Do(Transform.Move(Vector2(1, 0), v{i}))
"""

var source: String
var builds: int = 0
var host: Node2D


func prepare() -> void:
	for line: int in range(0, count, 4):
		source += FOUR_LINES.format({"i": line})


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
	behaviour_of(host).send("hit4")
	return variables(host, ["v4"])


func expected_state() -> PackedFloat64Array:
	return [3.0]
