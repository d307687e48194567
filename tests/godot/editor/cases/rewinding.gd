@tool
extends "debugger_case.gd"

var slider: HSlider = under(tab, "HSlider")[0]


func ticks() -> int:
	return (await row(table("Variable"), "ticks|*")).get_text(1).to_int()


## Drags the handle, and waits until the game stands in that state.
func drag(seconds: float, state: String) -> void:
	slider.drag_started.emit()
	slider.value = seconds
	slider.drag_ended.emit(true)
	await until(func() -> bool: return texts(tab, "Label").any(is_past.bind(-seconds)))
	await row(table("Timers, states and tasks"), state + "|Active")


func is_past(text: String, seconds: float) -> bool:
	return text.ends_with(" s ago") and absf(text.to_float() - seconds) <= 0.6


func test_dragging_shows_the_game_as_it_was() -> void:
	under(tab, "CheckButton")[0].button_pressed = true
	EditorInterface.play_custom_scene("res://rewound/main.tscn")
	show_tab(tab)
	await row(table("Timers, states and tasks"), "dead|Active")
	var last := await ticks()
	await drag(-2.0, "alive")
	var then := await ticks()
	same(then < last, true)
	# Its process mode is Always, so a pause alone would not hold it.
	await get_tree().create_timer(1.0).timeout
	same(await ticks(), then)
	await drag(0.0, "dead")
	same(await ticks() >= last, true)


func test_play_goes_on_with_the_edited_script() -> void:
	await drag(-1.5, "alive")
	EditorInterface.edit_resource(load("res://rewound/jumper.luny"))
	await frames()
	await rewrite(code.text.replace('"jump", 10', '"jump", 25'))
	show_tab(tab)
	await click(tab, "Play from here")
	await row(table("Variable"), "height|25|*")
	await row(table("Timers, states and tasks"), "dead|Active")


func test_a_moment_from_before_the_edit_has_the_edit_too() -> void:
	await drag(-2.75, "alive")
	await row(table("Variable"), "height|10|*")
	await row(table("Variable"), "jump|25|*")


func test_switching_it_off_lets_the_game_go_on() -> void:
	under(tab, "CheckButton")[0].button_pressed = false
	await row(table("Timers, states and tasks"), "dead|Active")
	same(slider.editable, false)
	EditorInterface.stop_playing_scene()
