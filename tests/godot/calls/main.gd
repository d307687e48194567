extends Node
## Plays the trials of `trials.json` from FIRST to before END: `-- FIRST END luny`, or `gdscript` for no Luny.
##
## A trial's right calls must give no script error, and the results that GDScript gets in the same event. Its
## wrong call must give one. Everything goes to stderr, which keeps its order and outlasts a crash.

const Places := preload("places.gd")
const Stage := preload("stage.gd")
const NAMES := ["it", "parent", "sibling", "child", "spare", "made", "out"]
## The calls start in this line of a script.
const FIRST_LINE := 4
const MOST_FRAMES := 8
## A frame that takes longer hangs.
const MOST_SECONDS := 30
## Luny's own blocks keep facts about nodes, which the calls then overturn.
const COMPANY := {
	"Node": 'let seen = 0; On.Update { seen = [Get.Count("actors"), Get.First("actors")] }',
	"Node2D": 'On.LateUpdate { seen = [Transform.GlobalPosition, Get.Nearest("actors")] }',
	"Node3D": 'On.LateUpdate { seen = [Transform.GlobalPosition, Get.Nearest("actors")] }',
	"CollisionObject2D": "On.Collision().Stays { seen = Physics.Raycast(Vector2.ONE) }",
	"CollisionObject3D": "On.Collision().Stays { seen = Physics.Raycast(Vector3.ONE) }",
	"CharacterBody2D": "On.Heartbeat { Physics.Move(1, 1) }",
	"CharacterBody3D": "On.Heartbeat { Physics.Move(1, 1) }",
	"Camera2D": "On.Ready { Camera.Shake(0, 1) }",
	"Camera3D": "On.Ready { Camera.Shake(0, 1) }",
}

var errors: Array[String] = []
var watchdog := Thread.new()
var is_over := false


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var trials: Array = JSON.parse_string(FileAccess.get_file_as_string("res://trials.json"))
	Luny.script_error.connect(errors.append)
	watchdog.start(end_a_hang)
	await get_tree().process_frame
	for index: int in range(int(arguments[0]), int(arguments[1])):
		printerr("@trial %d" % index)
		if arguments[2] == "luny":
			await judge(trials[index])
		else:
			await play(trials[index], null)
	printerr("@end")
	is_over = true
	watchdog.wait_to_finish()
	get_tree().quit()


func end_a_hang() -> void:
	var frame := 0
	var since := Time.get_ticks_msec()
	while not is_over:
		OS.delay_msec(50)
		if frame != Engine.get_process_frames():
			frame = Engine.get_process_frames()
			since = Time.get_ticks_msec()
		elif Time.get_ticks_msec() - since > MOST_SECONDS * 1000:
			printerr("It hangs.")
			OS.kill(OS.get_process_id())


func judge(trial: Dictionary) -> void:
	var lines: Array = trial.calls.map(func(each: Dictionary) -> String: return each.luny)
	var luny_script := script_of(trial, lines + ["stage.finish()", trial.wrong])
	for diagnostic: Dictionary in luny_script.get_diagnostics():
		if diagnostic.severity == "error":
			return complain("line %d does not build: %s" % [diagnostic.line, diagnostic.message])
	var found := await play(trial, luny_script)
	var refusals := errors_in(range(lines.size()))
	if not found.has_acted:
		# An open window takes the input from the nodes around it, whatever their language.
		var is_taken: bool = "input" in trial.place and trial["class"] == "Window"
		if not trial.is_rehearsed and not is_taken:
			complain("the event did not come")
		return
	if found.outcome and errors_in([lines.size() + 1]):
		printerr("@refused")
	elif found.outcome and not trial.is_guarded:
		complain("the wrong call gave no message")
	if trial.is_guarded:
		return
	if refusals or not found.outcome:
		return complain("a right call failed: %s" % [errors])
	# A Luny script reads back the transform that it wrote, and a GDScript the one that physics has.
	# Colour pickers share their presets.
	if trial["class"] in ["AnimatableBody2D", "AnimatableBody3D", "ColorPicker"]:
		return
	var wanted := await play(trial, script_of(trial, ["stage.act_in_gdscript()"]))
	for key: String in wanted.outcome:
		if found.outcome.get(key) != wanted.outcome[key]:
			return complain("%s: %s, and not %s" % [key, found.outcome.get(key), wanted.outcome[key]])
	printerr("@agreed")


func complain(text: String) -> void:
	printerr("@fault ", text.c_escape())


func errors_in(calls: Array) -> Array:
	var is_there := func(error: String) -> bool:
		return calls.any(func(index: int) -> bool: return "<script>:%d:" % (FIRST_LINE + index) in error)
	return errors.filter(is_there)


func script_of(trial: Dictionary, calls: Array) -> LunyScript:
	var type: String = trial["class"] if trial.is_host else Places.ALL[trial.place][2]
	var names := (NAMES + ["gone"]).map(
		func(each: String) -> String: return "let {0} = stage.{0}".format([each])
	)
	var lines := [
		"extends " + type,
		'var stage = GVar["stage"]',
		"func act() { if !stage.take_turn() { return }; " + "; ".join(names),
	]
	lines += calls + ["}", "func ignore(a = 0, b = 0, c = 0) { }", Places.ALL[trial.place][0]]
	for base: String in COMPANY:
		if ClassDB.is_parent_class(type, base):
			lines.append(COMPANY[base])
	var luny_script := LunyScript.new()
	luny_script.source = "\n".join(lines)
	return luny_script


func twin_of(trial: Dictionary) -> GDScript:
	var lines := ["extends RefCounted", "func ignore(a = 0, b = 0, c = 0): pass"]
	var is_particular := func(each: Dictionary) -> bool:
		return each.get("member", "Node").get_slice(".", 0) not in ["Node", "Object"]
	lines += function_of("act", trial.calls) + function_of("rehearse", trial.calls.filter(is_particular))
	var gdscript := GDScript.new()
	gdscript.source_code = "\n".join(lines)
	# Luny makes `free` wait in the other events, so a crash of GDScript's `free` would excuse nothing.
	if Places.ALL[trial.place][1] not in ["frame", "step"]:
		gdscript.source_code = gdscript.source_code.replace(".free()", ".queue_free()")
	if gdscript.reload() != OK:
		complain("its GDScript does not build")
	return gdscript


## A release build of Godot would follow a freed object's address, so here that is null, as it is to Luny.
func function_of(title: String, calls: Array) -> Array:
	var lines := ["func %s(stage):" % title, "\tvar gone = null"]
	lines += NAMES.map(func(each: String) -> String: return "\tvar {0} = stage.{0}".format([each]))
	for each: Dictionary in calls:
		lines += ["\tif not is_instance_valid(it): return", "\t" + each.gdscript]
	return lines


func play(trial: Dictionary, luny_script: LunyScript) -> Stage:
	errors.clear()
	seed(1)
	var stage := Stage.new(trial, twin_of(trial))
	if luny_script:
		Luny.set_global("stage", stage)
	stage.attach(luny_script)
	# Then the calls also meet what they have made, such as items and popups.
	if trial.is_rehearsed:
		stage.rehearse()
	add_child(stage.top)
	for frame: int in MOST_FRAMES:
		await get_tree().process_frame
		if stage.has_acted:
			break
		if frame == 1:
			stage.provoke()
	await get_tree().process_frame
	await get_tree().process_frame
	var has_acted := stage.has_acted
	stage.clear()
	await get_tree().process_frame
	stage.has_acted = has_acted
	return stage
