extends "res://main.gd"
## The steps for what a game does to scripts, connections and resources as it runs.


func _add(node: Node, name: String, path: String = "") -> Node:
	node.name = name
	if path:
		node.set("luny_script" if node is LunyBehaviour else "script", load(path))
	current_scene.add_child(node)
	return node


func _give_scripts() -> void:
	var knight: Variant = load("res://knight.luny")
	_add(knight.new(), "Knight").hp = 40
	_add(Node.new(), "Bank", "res://purse.gd").coins = 12
	var squire: Node = _add(Node2D.new(), "Squire")
	var mind: LunyBehaviour = LunyBehaviour.new()
	mind.luny_script = knight
	squire.add_child(mind)
	current_scene.get_node("Mute").set_script(null)
	current_scene.get_node("Swapped").set_script(knight)
	current_scene.get_node("Mind").luny_script = null
	root.get_node("Keeper/Badge").set_script(load("res://bell.gd"))


func _give_picky() -> void:
	_add(load("res://picky.gd").new(1), "Picky")


func _connect_all() -> void:
	var bell: Node = current_scene.get_node("Bell")
	var mute: Node = current_scene.get_node("Mute")
	bell.struck.disconnect(bell.note)
	bell.rung.emit()
	bell.struck.connect(current_scene.get_node("Swapped").note.bind(mute.get_index()).unbind(1))
	bell.struck.connect(mute.note, CONNECT_ONE_SHOT)
	bell.rung.connect(mute.hide)


func _connect_unsavable() -> void:
	var bell: Node = current_scene.get_node("Bell")
	create_timer(9).timeout.connect(bell.queue_free)
	bell.rung.connect(bell.set.bind("position", Vector2.ONE))
	bell.renamed.connect(bell.note.bind("user://a.tres"))


func _ring() -> void:
	var bell: Node = current_scene.get_node("Bell")
	bell.rung.emit()
	bell.struck.emit(7)
	bell.renamed.emit()
	print("mute is visible: ", current_scene.get_node("Mute").visible, " ", bell.position)


func _change_resources() -> void:
	var bell: Node = current_scene.get_node("Bell")
	bell.material.set_shader_parameter("power", 0.5)
	bell.stats.gold = 70000
	bell.stats.shape.radius = 33
	var box: RectangleShape2D = RectangleShape2D.new()
	box.size = Vector2(3, 4)
	for name: String in ["Left", "Right"]:
		_add(CollisionShape2D.new(), name).shape = box
	var style: StyleBoxFlat = StyleBoxFlat.new()
	style.bg_color = Color.RED
	_add(Panel.new(), "Panel").add_theme_stylebox_override("panel", style)
	current_scene.get_node("Mute").stats = load("res://stats.gd").new()


func _resources() -> void:
	var bell: Node = current_scene.get_node("Bell")
	var left: Shape2D = current_scene.get_node("Left").shape
	print(bell.material.get_shader_parameter("power"), " ", bell.stats.gold, " ", bell.stats.shape.radius)
	print(left.size, " ", left == current_scene.get_node("Right").shape)
	print(current_scene.get_node("Panel").get_theme_stylebox("panel").bg_color.to_html())
	print(current_scene.get_node("Mute").stats.gold)
	var fresh: Node = load("res://yard.tscn").instantiate()
	print("a new yard has ", fresh.get_node("Bell").stats.gold)
	fresh.free()
