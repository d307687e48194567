extends SceneTree
## Sends each argument, "event" or "event=slot", to player.luny.

var host := Node2D.new()


func _initialize() -> void:
	await process_frame
	host.name = "Host"
	root.add_child(host)
	for argument in OS.get_cmdline_user_args():
		if argument == "folder":
			print(ProjectSettings.globalize_path("user://saves"))
		elif argument == "forever":
			write_forever(player())
		else:
			player().send(argument.get_slice("=", 0), argument.get_slice("=", 1))
	quit()


## Each has a script of its own, because a script reports each place only once.
func player() -> LunyBehaviour:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = LunyScript.new()
	behaviour.luny_script.source = load("res://player.luny").source
	host.add_child(behaviour)
	return behaviour


func write_forever(behaviour: LunyBehaviour) -> void:
	Luny.set_global("hero", "x".repeat(200000))
	for count in 1000000:
		Luny.set_global("best", count)
		behaviour.send("write", "slot")
		if count == 1:
			print("writing")
