extends Node


func _ready() -> void:
	Engine.max_fps = 20
	# The game would outlive an editor that a failed test has killed.
	get_tree().create_timer(200).timeout.connect(get_tree().quit)
	for index: int in 10_000:
		var host := Node.new()
		var behaviour := LunyBehaviour.new()
		host.name = "Extra%d" % index
		behaviour.luny_script = preload("extra.luny")
		host.add_child(behaviour)
		add_child(host)


func _process(_delta: float) -> void:
	if $Guard/Behaviour.get_var("motto") == "press":
		Input.action_press("ui_accept")
	if FileAccess.file_exists("res://game/poke"):
		$Guard/Behaviour.enabled = true
		$Guard/Behaviour.send("poke")
		DirAccess.remove_absolute("res://game/poke")
