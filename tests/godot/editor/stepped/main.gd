extends Node
## Does what the editor asks for in the file `order`.

const ORDER := "res://stepped/order"


func _ready() -> void:
	Engine.max_fps = 30
	# The game would outlive an editor that a failed test has killed.
	get_tree().create_timer(200).timeout.connect(get_tree().quit)


func _process(_delta: float) -> void:
	var words := (FileAccess.get_file_as_string(ORDER) if FileAccess.file_exists(ORDER) else "").split(" ")
	if words.size() == 2:
		DirAccess.remove_absolute(ORDER)
		Luny.send(get_node(words[0]), words[1], 4)


func cheer() -> void:
	name = "Main"
