extends SceneTree
## Quits with lambdas on the singleton. They do not use `self`, so no object's end disconnects them.


func _initialize() -> void:
	Luny.script_error.connect(func(message: String) -> void: print(message))
	var counted := func(_delta: float) -> void: pass
	Luny.late_update.connect(counted, CONNECT_REFERENCE_COUNTED)
	Luny.late_update.connect(counted, CONNECT_REFERENCE_COUNTED)
	Luny.set_meta(&"kept", func() -> void: pass)
	print("connected")
	quit()
