extends "res://stage.gd"
## Bodies on maps that leave no room for them: the paths have their corners on the walls.

const ROWS: Array[String] = [
	"############",
	"#...#......#",
	"#...#..#...#",
	"#...#..#.#.#",
	"#......#...#",
	"#......###.#",
	"#......#...#",
	"############",
]
const WALKS: String = """
Coroutine("walk").Run(Selector(
	Sequence(Navigation.MoveTo(target, speed), outcome = "there"), outcome = "failed"))
"""
const STEERS: String = """
On.Heartbeat {
	Physics.Move(Navigation.DirectionTo(target), speed)
	if Self.DistanceTo(target) < speed / 20 { outcome = "there" }
}
"""
const START: Vector2 = Vector2(64, 64)
const END: Vector2 = Vector2(272, 208)


func play() -> void:
	await flat()
	await solid()


func cells(letter: String) -> Array[Vector2i]:
	var found: Array[Vector2i] = []
	for y: int in ROWS.size():
		for x: int in ROWS[y].length():
			if ROWS[y][x] == letter:
				found.append(Vector2i(x, y))
	return found


func tile_map() -> TileMapLayer:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	atlas.create_tile(Vector2i.RIGHT)
	var ground := NavigationPolygon.new()
	ground.vertices = [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	ground.add_polygon([0, 1, 2, 3])
	atlas.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, ground)
	var wall := atlas.get_tile_data(Vector2i.RIGHT, 0)
	wall.add_collision_polygon(0)
	wall.set_collision_polygon_points(0, 0, ground.vertices)
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for letter: String in ".#":
		for cell: Vector2i in cells(letter):
			layer.set_cell(cell, 0, Vector2i.RIGHT if letter == "#" else Vector2i.ZERO)
	return layer


func walker(body: Node, source: String, from: Variant, target: Variant) -> Node:
	scripted(body, 'let target = null; let speed = 0; let outcome = ""' + source, null)
	body.position = from
	body.target = target
	body.speed = 240.0 if body is Node2D else 15.0
	body.collision_layer = 0
	root.add_child(body)
	return body


func flat() -> void:
	root.add_child(tile_map())
	var bodies: Array[Node] = []
	for source: String in [WALKS, STEERS]:
		for size: Variant in [6.0, 13.0, Vector2(24, 24)]:
			for mode: CharacterBody2D.MotionMode in 2:
				bodies.append(walker(shaped(CharacterBody2D.new(), size), source, START, END))
				bodies[-1].motion_mode = mode
	var with_agent: Node = shaped(CharacterBody2D.new(), 6.0)
	with_agent.add_child(NavigationAgent2D.new())
	bodies.append(walker(with_agent, STEERS, START, END))
	check("through the tiles", (await ended(bodies)).count("there"), bodies.size())
	var by_wall := Vector2(126, 70)
	var slim := walker(shaped(CharacterBody2D.new(), 6.0), WALKS, Vector2(80, 130), by_wall)
	var wide := walker(shaped(CharacterBody2D.new(), 15.0), WALKS, Vector2(80, 130), by_wall)
	check("to a point by a wall", await ended([slim, wide]), ["there", "failed"])
	check("as near as it fits", wide.position, Vector2(113, 70), 6.0)


func solid() -> void:
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	var corners := PackedVector3Array()
	for cell: Vector2i in cells("."):
		var polygon := PackedInt32Array()
		for corner: Vector2i in [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.ONE, Vector2i.DOWN]:
			polygon.append(corners.size())
			corners.append(Vector3(cell.x + corner.x, 0, cell.y + corner.y) * 2)
		mesh.add_polygon(polygon)
	mesh.vertices = corners
	region.navigation_mesh = mesh
	root.add_child(region)
	for cell: Vector2i in cells("#"):
		var wall: StaticBody3D = shaped(StaticBody3D.new(), Vector3(2, 4, 2))
		wall.position = Vector3(cell.x * 2 + 1, 2, cell.y * 2 + 1)
		root.add_child(wall)
	var ground: StaticBody3D = shaped(StaticBody3D.new(), Vector3(100, 2, 100))
	ground.position.y = -1
	root.add_child(ground)
	var bodies: Array[Node] = []
	for size: Variant in [0.5, Vector3(1.2, 1, 1.2)]:
		var falls := WALKS + "On.Heartbeat { Self.velocity.y -= 20 * Time.Delta }"
		var body: Node = shaped(CharacterBody3D.new(), size)
		bodies.append(walker(body, falls, Vector3(4, 0.5, 4), Vector3(17, 0, 13)))
	check("between the boxes", await ended(bodies), ["there", "there"])
