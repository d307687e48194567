@tool
extends "debugger_case.gd"


func test_ten_thousand_behaviours_come_a_page_at_a_time() -> void:
	EditorInterface.open_scene_from_path("res://game/main.tscn")
	EditorInterface.play_custom_scene("res://game/main.tscn")
	show_tab(tab)
	await until(func() -> bool: return "1/201 of 10002" in texts(tab, "Label"))
	same(rows(table("Host", 1)).size(), 50)
	await click(tab, ">")
	await row(table("Host", 1), "|Extra60|extra.luny")
	var times := await row(table("Script"), "extra.luny|10000|*")
	await until(func() -> bool: return times.get_text(2).to_float() > 0)
	var filter: LineEdit = under(tab, "LineEdit")[0]
	filter.text = "main/guard"
	await until(func() -> bool: return rows(table("Host", 1)).size() == 1)
	(await row(table("Host", 1), "|Guard|guard.luny")).select(1)


func test_lists_maps_and_locals_are_shown() -> void:
	var variables := table("Variable")
	var bag := await row(variables, "bag|{*potion*")
	same(bag.collapsed, true)
	same(await opens_for_editing(bag, 2), false)
	same((await row(variables, "potion|2|*")).get_parent(), bag)
	await row(variables, "…|802 more|*")
	await row(variables, "laps (coroutine patrol)|3|*")
	var patrol := await row(table("Timers, states and tasks"), "patrol|*")
	same(patrol.get_meta(&"place"), ["res://game/patrol.luny", 4])


func test_the_selected_behaviour_shows_all_its_state() -> void:
	var routines := table("Timers, states and tasks")
	var timer := await row(routines, "shift|* left")
	await until(func() -> bool: return timer.get_metadata(1) > 0)
	await row(routines, "calm|Active")
	await row(routines, "Wait.Until(hp > 99)|Running")
	await row(table("Variable"), "motto|[b]halt|*")


func test_an_old_result_is_dimmed() -> void:
	var routines := table("Timers, states and tasks")
	await enter(await row(table("Variable"), "hp|10|*"), "100")
	var last := await row(routines, "Self.Hide()|Success")
	await until(func() -> bool: return last.get_custom_color(1).a == 1.0)
	await enter(await row(table("Variable"), "hp|100|*"), "10")
	await until(func() -> bool: return last.get_custom_color(1).a < 1.0)


func test_a_value_opens_at_the_second_click() -> void:
	var hp := await row(table("Variable"), "hp|10|*")
	same([await opens_for_editing(hp, 1), await opens_for_editing(hp, 2)], [false, true])


func test_a_refused_edit_says_why() -> void:
	await enter(await row(table("Variable"), "coins|1|*"), "1.5")
	var is_refusal := func(label: Label) -> bool:
		return label.is_visible_in_tree() and label.text == '"1.5" is not a whole number.'
	await until(func() -> bool: return under(EditorInterface.get_editor_toaster(), "Label").any(is_refusal))
	await row(table("Variable"), "post (coroutine patrol)|gate|*")


func test_an_edited_variable_reaches_the_game() -> void:
	await enter(await row(table("Variable"), "post|*"), "(3, 4.5)")
	await row(table("Variable"), "distance|7.5|*")
	await enter(await row(table("Variable"), "hp|10|*"), "lots")
	await enter(await row(table("Variable"), "hp|10|*"), "2")
	await row(table("Timers, states and tasks"), "afraid|Active")
	var event := await row(table("Frame"), "*afraid*")
	event.select(1)
	table("Frame").item_activated.emit()
	same(open_path(), "res://game/guard.luny")
	holds(code.get_line(code.get_caret_line()), "afraid")


func test_input_signals_and_timers_are_listed_with_their_lines() -> void:
	await enter(await row(table("Variable"), "motto|*"), "press")
	await row(table("Frame"), '*|input "ui_accept": pressed|17')
	await row(table("Frame"), '*|signal "renamed"|16')
	await row(table("Frame"), '*|timer "blink": Elapsed (3 times)|15')


func test_saving_updates_the_running_game() -> void:
	code.grab_focus()
	code.text += 'On.Update(Var["edition"] = 2)\n'
	await save()
	await row(table("Variable"), "edition|2|*")
	await row(table("Variable"), "hp|2|*")


func test_a_run_time_error_leads_to_its_line() -> void:
	await enter(await row(table("Variable"), "hp|2|*"), "0")
	await use("Continue")
	show_tab(tab)
	var errors: Tree = under(tab.get_parent().find_child("Errors*", false, false), "Tree")[0]
	go_to(0)
	(await row(errors, "*division by zero*")).select(0)
	await until(func() -> bool: return "100 / hp" in code.get_line(code.get_caret_line()))


func test_behaviours_and_modules_can_be_switched() -> void:
	await edit(await row(table("Host", 1), "|Guard|*"), 0)
	await row(table("Frame"), "*|Disabled|*")
	await edit(await row(table("Module", 1), "|Scripts|Enabled"), 0)
	await edit(await row(table("Module", 1), "|Scripts|Disabled"), 0)
	await row(table("Module", 1), "|Scripts|Enabled")


func test_nothing_is_recorded_while_the_tab_is_hidden() -> void:
	var notes := rows(table("Frame")).size()
	show_tab(tab.get_parent().get_tab_control(0))
	await get_tree().create_timer(1.5).timeout
	write("res://game/poke", "")
	await until(func() -> bool: return not FileAccess.file_exists("res://game/poke"))
	show_tab(tab)
	await row(table("Variable"), "pokes|1|*")
	same(rows(table("Frame")).size(), notes)


func test_a_built_in_script_is_edited_live_too() -> void:
	under(tab, "LineEdit")[0].text = "Inner"
	await until(func() -> bool: return rows(table("Host", 1)).size() == 1)
	(await row(table("Host", 1), "|Inner|*")).select(1)
	table("Host", 1).item_activated.emit()
	await frames()
	code.text = 'On.Update(Var["edition"] = 3)'
	await save()
	await row(table("Variable"), "edition|3|*")
	EditorInterface.stop_playing_scene()
