extends Node
## Makes each call that could crash or hang Godot, from each kind of place, and prints what came of it.
##
## A release build of Godot has none of the checks that turn some of these into errors.

const Host := preload("res://host.gd")
const TREE := 'Self.Call("get_tree")'
const ROOT := 'Get.Node("/root")'
const PLACES := {
	"phase": "On.Update(%s)",
	"gdscript": 'On.Event("hit").Do(%s)',
	"signal": 'On.Signal("struck").Do(%s)',
	"notification": "On.Disabled(%s)",
}
## What each action has done two frames later.
const ACTIONS := {
	'Self.Call("free")': "freed",
	'Get.Parent().Call("free")': "freed",
	'Self.Call("call", "free")': "freed",
	'Self.Call("callv", "call", ["free"])': "freed",
	'Self.Call("call_deferred", "free")': "freed",
	'Self["free"].Call("call")': "freed",
	'Get.Parent().Call("propagate_call", "free")': "freed",
	'Get.Parent().Call("propagate_call", "call", ["free"], true)': "freed",
	TREE + '.Call("call_group", "hosts", "free")': "freed",
	TREE + '.Call("unload_current_scene")': "freed",
	'Self.Call("set_script", null)': "unscripted",
	'Self["script"] = null': "unscripted",
	'Self.Call("set", "script", null)': "unscripted",
	'Self["set_script"].Call("bind", null).Call("call")': "unscripted",
	TREE + '.Call("set_group", "hosts", "script", null)': "unscripted",
	'Self.Call("replace_by", Self["spare"])': "replaced",
	'Self["helper"].Call("free")': "helper freed",
	ROOT + '.Call("free")': "the root cannot be freed",
	ROOT + '.Call("queue_free")': "the root cannot be freed",
	ROOT + '.Call("call_deferred", "free")': "the root cannot be freed",
	ROOT + '.Call("propagate_call", "free")': "the root cannot be freed",
	ROOT + '.Call("replace_by", Self["spare"])': "the root cannot be replaced",
	TREE + '.Call("free")': "belongs to Godot",
	TREE + '.Call("queue_delete", Godot["Input"])': "belongs to Godot",
	'Godot["Luny"].Call("free")': "belongs to Godot",
	'Self["script"].Call("free")': "frees itself",
	'Self["script"].Call("unreference")': "counts its own references",
	'Self.Call("notification", 1)': "only Godot can send",
	'Self.Call("add_child", %s)' % ROOT: "cannot be put below itself",
	'Get.Parent().Call("reparent", Self)': "cannot be put below itself",
	'Self["spare"].Call("replace_by", Self["spare"])': "cannot be replaced by itself",
	'Self.Call("callv", "callv", Self["endless"])': "passes a call on more than",
	'For(300000).Do(Self.Call("set_meta", "h", [1, Self.Call("get_meta", "h", 0)]))': "128 deep",
}

var errors: Array[String] = []


func _ready() -> void:
	Luny.script_error.connect(errors.append)
	await frames(1)
	var count := 0
	for action: String in ACTIONS:
		for place: String in PLACES:
			var outcome := await attempt(action, place)
			if ACTIONS[action] in outcome and (ACTIONS[action] != "freed" or outcome == "freed"):
				count += 1
			else:
				print("%s from a %s: %s" % [action, place, outcome])
	print("%d of %d as expected" % [count, ACTIONS.size() * PLACES.size()])
	get_tree().quit()


func frames(count: int) -> void:
	for frame: int in count:
		await get_tree().process_frame


func attempt(action: String, place: String) -> String:
	var level := Node2D.new()
	var host := Host.new()
	var spare := host.spare
	var helper := host.helper
	var endless := host.endless
	var behaviour := LunyBehaviour.new()
	behaviour.name = "Brain"
	behaviour.luny_script = LunyScript.new()
	var once := "If(!done).Then(done = true, %s)" % action
	behaviour.luny_script.source = "var done = false\n" + PLACES[place] % once
	host.add_child(behaviour)
	host.add_to_group("hosts")
	level.add_child(host)
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	helper.provoke(host, place)
	await frames(3)

	var outcome := "nothing"
	if errors:
		outcome = errors.pop_back()
	elif not is_instance_valid(host):
		outcome = "freed"
	elif not host.get_script():
		outcome = "unscripted"
	elif spare.is_inside_tree():
		outcome = "replaced"
	elif not is_instance_valid(helper):
		outcome = "helper freed"
	endless.clear()
	for object: Variant in [host, spare, helper, level]:
		if is_instance_valid(object):
			object.free()
	return outcome
