extends "res://ordinary.gd"
## 3D: each host drifts towards a moving player, faces it and spins its rotor.


func add_scenery(world: Node) -> void:
	add_other(world, Node3D.new(), &"player")


func new_host(index: int) -> Node:
	var host := Node3D.new()
	var place := spread(index, 10.0)
	host.position = Vector3(place.x + 20.0, 3.0, place.y)
	add_part(host, Node3D.new(), "Rotor")
	return host


func step() -> void:
	(others[0] as Node3D).position = Vector3(cos(frame / 30.0), 0.0, sin(frame / 30.0)) * 4.0


func state_of(host: Node) -> PackedFloat64Array:
	var drone := host as Node3D
	return numbers([drone.position, drone.basis.x, drone.basis.z, (host.get_node("Rotor") as Node3D).basis.x])
