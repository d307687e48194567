@tool
extends "debugger_case.gd"

const KNIGHT := "res://stepped/knight.luny"

## The latest stop: its frames as `file:line name`, and the values of the frame that is selected.
var stack: Array = []
var values: Dictionary = {}
var reason := ""


func _ready() -> void:
	panel.connect(&"stack_dump", _on_stack)
	panel.connect(&"stack_frame_var", func(data: Array) -> void: values[data[0]] = data[3])
	panel.connect(&"breaked", _on_breaked)


func _on_stack(dump: Array) -> void:
	var describe := func(frame: Dictionary) -> String:
		return "%s:%d %s" % [frame.file.get_file(), frame.line, frame.function]
	stack = dump.map(describe)


func _on_breaked(has_stopped: bool, _can_step: bool, why: String, _has_stack: bool) -> void:
	if has_stopped:
		reason = why


## A click in the gutter.
func mark(path: String, line: int, is_on: bool = true) -> void:
	EditorInterface.edit_script(load(path))
	await frames()
	code.set_line_as_breakpoint(line - 1, is_on)
	await frames()


func stopped() -> Array:
	await until(func() -> bool: return not stack.is_empty() and "self" in values)
	await frames()
	return stack


func step(button: String) -> Array:
	await go_on(button)
	return await stopped()


func go_on(button: String = "Continue") -> void:
	stack = []
	values = {}
	await use(button)


func order(words: String) -> void:
	write("res://stepped/order", words)
	await until(func() -> bool: return not FileAccess.file_exists("res://stepped/order"))


## The game answers the tab after it has heard of the breakpoints.
func settle() -> void:
	var answers := [0]
	var count := func(message: String, _data: Array) -> void: answers[0] += int(message == "luny:state")
	show_tab(tab)
	panel.connect(&"debug_data", count)
	await until(func() -> bool: return answers[0] >= 2)
	panel.disconnect(&"debug_data", count)


func evaluate(expression: String) -> Variant:
	var evaluator := panel.find_child("Evaluator", true, false)
	var answers := []
	var keep := func(message: String, data: Array) -> void:
		if message == "evaluation_return":
			answers.append(data[3])
	panel.connect(&"debug_data", keep)
	var input: LineEdit = under(evaluator, "LineEdit")[0]
	input.text = expression
	input.text_submitted.emit(expression)
	await until(func() -> bool: return not answers.is_empty())
	panel.disconnect(&"debug_data", keep)
	return answers[0]


func test_an_error_stops_the_game_with_no_breakpoint_set() -> void:
	await open_scene("res://stepped/main.tscn")
	EditorInterface.play_custom_scene("res://stepped/main.tscn")
	await order("Own share")
	same(await stopped(), ["knight.luny:18 share", "knight.luny:15 event share"])
	holds(reason, "division by zero")
	same([values.heirs, values.hp], [0.0, 10.0])
	await go_on()


func test_both_ways_of_attaching_stop_and_step() -> void:
	await mark(KNIGHT, 9)
	for node: String in ["Own", "Host"]:
		await settle()
		await order(node + " hit")
		same(await stopped(), ["knight.luny:9 event hit"])
		same([open_path(), code.get_executing_lines()], [KNIGHT, PackedInt32Array([8])])
		same(await step("Step Into"), ["armour.luny:2 absorb", "knight.luny:9 event hit"])
		same(open_path(), "res://stepped/armour.luny")
		same((await step("Step Over"))[0], "armour.luny:3 absorb")
		same([values.blow, values.rest, values.hp, values.bag], [4.0, 3.0, 10.0, {"potion": 2.0}])
		same(await evaluate("str(name, ' ', int(rest + hp + bag.potion))"), node + " 15")
		same(await evaluate("keys % 3"), 1)
		same(await step("Step Out"), ["knight.luny:10 event hit"])
		same(await step("Step Over"), ["knight.luny:11 event hit"])
		same((await step("Step Into"))[0], "main.gd:21 cheer")
		same(await step("Step Over"), ["knight.luny:12 event hit"])
		same([values.damage, values.hp, values.score], [3.0, 7.0, 7.0 if node == "Own" else 8.0])
		await go_on()
	await mark(KNIGHT, 9, false)


func test_a_step_leads_from_gdscript_into_luny() -> void:
	await mark("res://stepped/main.gd", 17)
	await settle()
	await order("Host hit")
	await stopped()
	same(await step("Step Into"), ["knight.luny:9 event hit"])
	await mark("res://stepped/main.gd", 17, false)
	await go_on()


func test_the_tab_says_who_changed_a_variable() -> void:
	show_tab(tab)
	(await row(table("Host", 1), "|Own|*")).select(1)
	await settle()
	await row(table("Variable"), "hp|7|*")
	await order("Own hit")
	await row(table("Variable"), "hp|4|knight.luny:10 Own")
	await row(table("Global"), "score|11|knight.luny:12 Own")
	await row(table("Frame"), '*|event "hit": 4*|8')
	show_tab(table("Global"))
	await enter(await row(table("Global"), "score|*"), "100")
	await row(table("Global"), "score|100|outside")


func test_a_built_in_script_stops_and_the_tab_and_an_edit_work_meanwhile() -> void:
	await mark("res://stepped/main.tscn::inner", 4)
	await mark(KNIGHT, 10)
	await settle()
	await order("Archer strike")
	same(await stopped(), ["main.tscn::inner:4 event strike"])
	show_tab(tab)
	await row(table("Variable"), "hp|50|main.tscn::inner:3 Archer")
	same(await step("Continue"), ["knight.luny:10 event hit", "main.tscn::inner:4 event strike"])
	show_tab(tab)
	await row(table("Frame"), '*|event "hit": 2 from Archer|8')
	await enter(await row(table("Variable"), "hp|50|*"), "30")
	await row(table("Variable"), "hp|30|outside")
	await mark(KNIGHT, 10, false)
	code.insert_text("let edition = 2\n", code.get_line_count() - 1, 0)
	await save()
	await go_on()
	show_tab(tab)
	await row(table("Variable"), "edition|2|*")
	await row(table("Variable"), "hp|29|*")


func test_a_transition_stops_and_its_state_lists_tasks_and_ways_out() -> void:
	await mark(KNIGHT, 23)
	await settle()
	await order("Own scare")
	same(await stopped(), ["knight.luny:23 state calm"])
	await go_on()
	show_tab(tab)
	var routines := table("Timers, states and tasks")
	var state := await row(routines, "afraid|Active")
	same((await row(routines, "→ calm after a time|90.0 left")).get_parent(), state)
	same((await row(routines, "Wait(30).Minutes()|Running")).get_parent().get_parent(), state)
	EditorInterface.stop_playing_scene()
