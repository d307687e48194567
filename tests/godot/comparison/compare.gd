extends SceneTree
## Calls the functions of `0.luny` and `0.gd`, `1.luny` and `1.gd` and so on, and compares their results.

const FORMS := {
	TYPE_INT: TYPE_FLOAT,
	TYPE_STRING_NAME: TYPE_STRING,
	TYPE_VECTOR2I: TYPE_VECTOR2,
	TYPE_VECTOR3I: TYPE_VECTOR3,
	TYPE_VECTOR4I: TYPE_VECTOR4,
}


class Host:
	extends Node
	signal rang

	func echo(value: Variant) -> Variant:
		return value

	func is_less(one: Variant, other: Variant) -> bool:
		return float(one) < float(other)

	func is_large(number: float) -> bool:
		return number > 1


func _initialize() -> void:
	await process_frame
	var count := 0
	var file := 0
	while FileAccess.file_exists("res://%d.gd" % file):
		var host := Host.new()
		var behaviour := LunyBehaviour.new()
		behaviour.luny_script = load("res://%d.luny" % file)
		host.add_child(behaviour)
		root.add_child(host)
		var twin: Node = load("res://%d.gd" % file).new()
		var lines := behaviour.luny_script.source.split("\n", false)
		for index: int in lines.size():
			var wanted: Variant = twin.call("case%d" % index, host)
			var found: Variant = behaviour.call_function("case%d" % index, [host])
			if is_alike(found, wanted):
				count += 1
			else:
				print("%s\n  gives %s, not %s" % [lines[index], found, wanted])
		twin.free()
		file += 1
	await process_frame
	print("\n%d agree" % count)
	quit()


## As a script sees it.
func plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_DICTIONARY:
			return ["keys", value.keys(), "values", value.values()]
		TYPE_OBJECT:
			return value.get_class() if value else null
	return type_convert(value, FORMS.get(typeof(value), typeof(value)))


func is_alike(found: Variant, wanted: Variant) -> bool:
	var one: Variant = plain(found)
	var other: Variant = plain(wanted)
	if typeof(one) != typeof(other):
		return false
	match typeof(one):
		TYPE_ARRAY:
			var is_alike_at := func(index: int) -> bool: return is_alike(one[index], other[index])
			return one.size() == other.size() and range(one.size()).all(is_alike_at)
		TYPE_FLOAT:
			return is_equal_approx(one, other) or is_nan(one) and is_nan(other)
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_COLOR:
			return one.is_equal_approx(other)
	return [one] == [other]
