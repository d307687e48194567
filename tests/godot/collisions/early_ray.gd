extends "res://checked.gd"
## Casts a ray before physics on its own thread has had a step.


func _initialize() -> void:
	var eye: Node = make("Node")
	give(eye, 'On.Awake(Var["seen"] = Physics.Raycast({0}))', [at(9, 0)])
	root.add_child(eye)
	await process_frame
	quit()
