@tool
extends EditorPlugin
## Asks for each kind of completion in the first script, and prints the median milliseconds of each.

## What is typed, and an option that must then be offered.
const CASES: Dictionary[String, String] = {
	"$": "Arm/Hand",
	"$Body.": "flip_h",
	'Get.Child("': '"Hand"',
	'Self.Send("': '"hit_1"',
	'Get.First("': '"kind_1"',
	'Prefab.Instantiate("': '"actor_1"',
	'Animation.Play("': '"run"',
}
const ROUNDS: int = 5


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().create_timer(0.5).timeout
	EditorInterface.edit_resource(load("res://actors/actor_0.luny"))
	await get_tree().process_frame
	var code := EditorInterface.get_script_editor().get_current_editor().get_base_editor() as CodeEdit
	var source := code.text
	for typed: String in CASES:
		code.text = "%sOn.Ready { %s" % [source, typed]
		code.set_caret_line(code.get_line_count() - 1)
		code.set_caret_column(code.get_line(code.get_caret_line()).length())
		var times: Array[int] = []
		for turn: int in ROUNDS:
			code.cancel_code_completion()
			var start := Time.get_ticks_usec()
			code.request_code_completion(true)
			times.append(Time.get_ticks_usec() - start)
		times.sort()
		var options := code.get_code_completion_options()
		if options.any(func(option: Dictionary) -> bool: return option["display_text"] == CASES[typed]):
			print("completed in ", times[ROUNDS >> 1] / 1000.0)
	# The editor may save as it quits.
	code.text = source
	get_tree().quit()
