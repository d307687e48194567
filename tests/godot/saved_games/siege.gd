extends SceneTree
## Saves a tower that has lost some of what its `_ready` made, or loads it and prints what it has.


func _initialize():
	await process_frame
	if "write" in OS.get_cmdline_user_args():
		var tower = load("res://tower.gd").new()
		tower.name = "Tower"
		root.add_child(tower)
		tower.shield.free()
		tower.get_node("Coin1").free()
		FileAccess.open("user://tower", FileAccess.WRITE).store_string(JSON.stringify(Luny.save_game()))
	else:
		Luny.load_game(JSON.parse_string(FileAccess.get_file_as_string("user://tower")))
		await Luny.game_loaded
		var nodes = root.get_node("Tower").find_children("*", "", true, false)
		print(" ".join(nodes.map(func(node): return node.name)))
	quit()
