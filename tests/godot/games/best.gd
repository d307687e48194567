extends SceneTree
## Prints the best score as the title screen shows it.


func _initialize() -> void:
	change_scene_to_file("res://survivor/title.tscn")
	for frame in 3:
		await process_frame
	print(current_scene.get_node("Best").text)
	quit()
