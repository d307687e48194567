extends SceneTree
## Builds collision objects in 2D, or with the argument "3d" in 3D, and records what they hear.
## Lengths are in units, and each object is a box one unit wide.

var solid := "3d" in OS.get_cmdline_user_args()
var unit := 1.0 if solid else 32.0
var heard := {}
var normals := {}


func _initialize() -> void:
	await process_frame
	await run()
	quit()


func run() -> void:
	pass


## Y points down in both worlds.
func at(x: float, y: float) -> Variant:
	return Vector3(x, -y, 0) if solid else Vector2(x, y) * unit


func make(kind: String) -> Object:
	return ClassDB.instantiate(kind + ("3D" if solid else "2D"))


func box(width := 1.0, height := 1.0) -> Node:
	var shape: Node = make("CollisionShape")
	shape.shape = BoxShape3D.new() if solid else RectangleShape2D.new()
	shape.shape.size = Vector3(width, height, 1) if solid else Vector2(width, height) * unit
	return shape


func add(kind: String, x: float, y: float, shape: Node = null) -> Node:
	var node: Node = make(kind)
	node.position = at(x, y)
	node.set("gravity_scale", 0.0)
	node.add_child(shape if shape else box())
	root.add_child(node)
	return node


func tile_map() -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.physics_quadrant_size = 1
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create_empty(16, 16, false, Image.FORMAT_L8))
	source.create_tile(Vector2i.ZERO)
	layer.tile_set.add_source(source)
	var tile := source.get_tile_data(Vector2i.ZERO, 0)
	var corners := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, corners)
	for x in range(-8, 8):
		layer.set_cell(Vector2i(x, 0), 0, Vector2i.ZERO)
	return layer


func attach(node: Node, file: String) -> LunyBehaviour:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = load("res://%s.luny" % file)
	node.add_child(behaviour)
	return behaviour


func listen(node: Node) -> Node:
	heard[node] = []
	attach(node, "ear").emitted.connect(_record.bind(node))
	return node


func walk(character: Node, x: float, y: float) -> void:
	attach(character, "walker").set_var("velocity", at(x, y))


func steps(count: int) -> void:
	for step in count:
		await process_frame


func story(node: Node) -> String:
	return " ".join(heard[node]) if heard[node] else "nothing"


func normal(node: Node) -> String:
	var vector: Variant = normals.get(node)
	if vector == null or vector.is_zero_approx():
		return "none"
	return "%d,%d" % [roundi(vector.x), roundi(-vector.y if solid else vector.y)]


func _record(event: StringName, value: Array, node: Node) -> void:
	heard[node].append(event)
	if event == "begins":
		normals[node] = value[1]
