extends SceneTree


func _initialize() -> void:
	print("has CSG: ", ClassDB.class_exists("CSGBox3D"))
	var host := Node.new()
	host.set_script(load("res://trimmed.luny"))
	root.add_child(host)
	await process_frame
	await process_frame
	for event in ["class", "method", "end"]:
		Luny.send(host, event)
	quit()
