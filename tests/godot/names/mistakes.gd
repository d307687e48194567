extends Node
## Runs each script in `mistakes/` for two frames.


func _ready() -> void:
	var count := 0
	while ResourceLoader.exists("res://mistakes/%d.luny" % count):
		var host := Node.new()
		var behaviour := LunyBehaviour.new()
		behaviour.luny_script = load("res://mistakes/%d.luny" % count)
		host.add_child(behaviour)
		add_child(host)
		for frame: int in 2:
			await get_tree().process_frame
		host.free()
		count += 1
	print("%d ran" % count)
	get_tree().quit()
