extends SceneTree
## Sends each argument, "event" or "event=slot", to player.luny.

var host := Node2D.new()
var holders := []


func _initialize() -> void:
	await process_frame
	host.name = "Host"
	root.add_child(host)
	for argument in OS.get_cmdline_user_args():
		if argument == "folder":
			print(ProjectSettings.globalize_path("user://saves"))
		elif argument == "forever":
			write_forever(player())
		elif argument == "vanish":
			await vanish()
		elif argument.begins_with("hold="):
			hold(argument.get_slice("=", 1))
		else:
			player().send(argument.get_slice("=", 0), argument.get_slice("=", 1))
	for holder in holders:
		holder.wait_to_finish()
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


## Keeps the slot's file open for a while, as a virus scanner may.
func hold(slot: String) -> void:
	var files := [FileAccess.open("user://saves/%s.json" % slot, FileAccess.READ)]
	var release := func():
		OS.delay_msec(300)
		files.pop_back().close()
	holders.append(Thread.new())
	holders.back().start(release)


## Plays on for a second, and ends without quitting.
func vanish() -> void:
	var started := Time.get_ticks_msec()
	while Time.get_ticks_msec() < started + 1000:
		await process_frame
	if OS.has_feature("web"):
		Engine.get_singleton("JavaScriptBridge").eval("endRun(1)")
	else:
		OS.kill(OS.get_process_id())
	await create_timer(1e9).timeout
