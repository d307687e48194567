extends Node


func _enter_tree() -> void:
	print("scene enters with Saves ", Luny.get_module_state("Saves"))


func _ready() -> void:
	if Luny.get_module_state("luny.script") == "Enabled":
		await play()
	get_tree().quit()


func play() -> void:
	Luny.set_global("boss_beaten", true)
	await Luny.late_update
	var achievements: Achievements = Luny.get_module("game.achievements")
	Luny.set_module_enabled("Saves", false)
	await Luny.late_update
	Luny.set_module_enabled("Saves", true)
	await Luny.late_update
	print(
		achievements.unlocked,
		Luny.get_module("Saves").frames.slice(1),
		Luny.get_module("Cloud").frames.slice(1)
	)
