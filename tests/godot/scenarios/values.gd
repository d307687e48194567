extends RefCounted
## Prints values as the scenarios on the simulated engine do.


static func show(value: Variant) -> String:
	match typeof(value):
		TYPE_NIL:
			return "null"
		TYPE_FLOAT:
			var rounded := roundf(value * 1000.0) / 1000.0
			return str(int(rounded)) if rounded == floorf(rounded) else String.num(rounded, 3)
		TYPE_VECTOR2:
			return "(%s)" % _show_all([value.x, value.y])
		TYPE_VECTOR3:
			return "(%s)" % _show_all([value.x, value.y, value.z])
		TYPE_OBJECT:
			return String(value.name) if is_instance_valid(value) else "null"
	return "[%s]" % _show_all(value) if value is Array else str(value)


static func _show_all(values: Array) -> String:
	return ", ".join(values.map(show))
