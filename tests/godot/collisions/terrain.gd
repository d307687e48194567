extends "res://checked.gd"
## Disable and Enable reach what collides without being a collision object.


func terrains() -> Array:
	if not solid:
		return [tile_map()]
	var block := CSGBox3D.new()
	block.use_collision = true
	block.collision_layer = 5
	var grid := GridMap.new()
	grid.cell_size = Vector3.ONE
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	grid.set_cell_item(Vector3i.ZERO, 0)
	return [block, grid]


func is_solid() -> bool:
	await steps(3)
	var aside: Variant = Vector3(0.25, 0, 0.25) if solid else Vector2(4, 0)
	var ray: Object = make("PhysicsRayQueryParameters")
	ray.from = at(0, -5) + aside
	ray.to = at(0, 5) + aside
	var world: Object = root.world_3d if solid else root.world_2d
	return not world.direct_space_state.intersect_ray(ray).is_empty()


func perform(action: String, node: Node) -> void:
	var agent := Node.new()
	root.add_child(agent)
	give(agent, "On.Ready { Get.Node({0}).%s() }" % action, [str(node.get_path())])
	await steps(2)
	agent.free()


func in_room(terrain: Node) -> Node:
	var room: Node = make("Node")
	room.add_child(terrain)
	root.add_child(room)
	return room


func test_terrain_in_a_disabled_node_is_not_solid_until_that_is_enabled() -> void:
	for terrain: Node in terrains():
		var room := in_room(terrain)
		var layers: Variant = terrain.get("collision_layer")
		var seen := [await is_solid()]
		for action: String in ["Disable", "Disable", "Enable"]:
			await perform(action, room)
			seen.append(await is_solid())
		expect(terrain.get_class(), seen, [true, false, false, true])
		expect("its layers and metadata", [terrain.get("collision_layer"), terrain.get_meta_list()], [layers, []])
		room.free()


func test_terrain_waits_for_all_above_it_to_be_enabled() -> void:
	for terrain: Node in terrains():
		var room := in_room(terrain)
		var seen := []
		for step: Array in [["Disable", terrain], ["Disable", room], ["Enable", room], ["Enable", terrain]]:
			await perform(step[0], step[1])
			seen.append(await is_solid())
		expect(terrain.get_class(), seen, [false, false, false, true])
		room.free()


func test_enable_does_not_make_decoration_solid() -> void:
	for terrain: Node in terrains():
		terrain.set("collision_enabled", false)
		terrain.set("collision_layer", 0)
		var room := in_room(terrain)
		await perform("Disable", room)
		await perform("Enable", room)
		expect(terrain.get_class(), await is_solid(), false)
		room.free()
