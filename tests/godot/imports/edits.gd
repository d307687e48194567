extends "res://case.gd"
## Edits of imported files in a running game.

const BASE := "res://lib/base.luny"


## One behaviour with a file, and one with a text of its own.
func importers() -> Array[LunyBehaviour]:
	var from_file := make("")
	from_file.luny_script = load("res://main.luny")
	scene.add_child(from_file.get_parent())
	return [from_file, run('import "lib/maths.luny"\nfunc answer() { return total() }')]


func expect_answers(behaviours: Array[LunyBehaviour], answer: float) -> void:
	await frames(3)
	for behaviour: LunyBehaviour in behaviours:
		expect(behaviour.call_function("answer"), answer)


func test_by_file_and_by_source() -> void:
	var behaviours := importers()
	await expect_answers(behaviours, 11)
	write(BASE, "func base() { return 20 }")
	await expect_answers(behaviours, 30)
	expect(behaviours[0].get_var("calls"), 3.0)

	var base: LunyScript = load(BASE)
	base.source = "func base() { return 300 }"
	await expect_answers(behaviours + importers(), 310)
	write(BASE, "func base() { return 4000 }")
	await expect_answers(behaviours, 4010)

	base.source = "\nfunc base() { return nothing }"
	await expect_answers(behaviours, 4010)
	var mistake: Dictionary = behaviours[0].luny_script.get_diagnostics()[0]
	expect([mistake.path, mistake.line], [BASE, 2])
	base.source = "func base() { return 5 }"
	await expect_answers(behaviours, 15)


func test_a_script_that_is_loaded_again_has_the_present_import() -> void:
	write(BASE, "func base() { return 600000 }")
	await frames(3)
	await expect_answers(importers(), 600010)


func test_a_missing_file_is_watched() -> void:
	var behaviour := run('import "lib/late.luny"')
	await frames(2)
	write("res://lib/late.luny", "func answer() { return 1 }")
	await expect_answers([behaviour], 1)
