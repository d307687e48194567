extends SceneTree
## Lets the pilot play the RPG's quest again and again, and prints what is alive after each.
## The game saves at its gates, and is also saved and loaded every few seconds.
## After `--`: the minutes of game time, and optionally the seconds after which a quest is given up.

const Meter := preload("meter.gd")
const FRAMES_BETWEEN_LOADS := 200
const LONGEST_QUEST := 3 * 3600


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var last_frame := arguments[0].to_float() * 3600
	var quest_frames := arguments[1].to_float() * 60 if arguments.size() > 1 else INF
	change_scene_to_file("res://rpg/rpg.tscn")
	await scene_changed
	await process_frame
	var start := Luny.save_game()
	while Engine.get_process_frames() < last_frame:
		var game := root.get_node("Game")
		if await _play_quest(game, quest_frames):
			await create_timer(1).timeout
			game.get_node("Pilot").free()
		else:
			Luny.load_game(start)
			await Luny.game_loaded
		await process_frame
		Meter.sample(Engine.get_process_frames())
	quit()


## Gives whether it was finished.
func _play_quest(game: Node, quest_frames: float) -> bool:
	Luny.set_seed(1)
	game.done = {}
	game.add_child(load("res://rpg/pilot.tscn").instantiate())
	for frame: int in range(1, LONGEST_QUEST):
		await process_frame
		if not paused and "thanks" in game.done:
			return true
		if frame >= quest_frames:
			return false
		if frame % FRAMES_BETWEEN_LOADS == 0 and current_scene:
			Luny.load_game(Luny.save_game())
	push_error("the pilot did not finish the quest")
	return false
