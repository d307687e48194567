extends RefCounted
## Random arguments, in the notation that Luny and GDScript share.

const NUMBERS := ["0.0", "1.0", "-1.0", "0.5", "2.0", "12.25", "-30.0", "100.0"]
const INTEGERS := ["0", "0", "0", "1", "1", "2", "3", "-1", "7", "40"]
const TEXTS := [
	"",
	"a",
	"default",
	"Child",
	"../Sibling",
	"..",
	"actors",
	"position",
	"visible",
	"name",
	"renamed",
	"ready",
	"tree_exiting",
	"hide",
	"queue_free",
	"[b]two\\nlines[/b] ä",
]
## `#` stands for a number, and `@` for an integer.
const FORMS := {
	TYPE_BOOL: ["true", "false"],
	TYPE_FLOAT: ["#"],
	TYPE_VECTOR2: ["Vector2(#, #)"],
	TYPE_VECTOR2I: ["Vector2i(@, @)"],
	TYPE_RECT2: ["Rect2(#, #, #, #)"],
	TYPE_RECT2I: ["Rect2i(@, @, @, @)"],
	TYPE_VECTOR3: ["Vector3(#, #, #)", "Vector3.UP"],
	TYPE_VECTOR3I: ["Vector3i(@, @, @)"],
	TYPE_TRANSFORM2D: ["Transform2D(#, Vector2(#, #))"],
	TYPE_VECTOR4: ["Vector4(#, #, #, #)"],
	TYPE_VECTOR4I: ["Vector4i(@, @, @, @)"],
	TYPE_PLANE: ["Plane(Vector3.UP, #)"],
	TYPE_QUATERNION: ["Quaternion(Vector3.UP, #)"],
	TYPE_AABB: ["AABB(Vector3(#, #, #), Vector3.ONE)"],
	TYPE_BASIS: ["Basis(Vector3.UP, #)"],
	TYPE_TRANSFORM3D: ["Transform3D(Basis(Vector3.UP, #), Vector3(#, #, #))"],
	TYPE_PROJECTION: ["Projection()"],
	TYPE_COLOR: ["Color(0.5, 0.25, 1.0)", "Color(#, #, #, #)"],
	TYPE_RID: ["RID()"],
	TYPE_CALLABLE: ["ignore", "stage.ignore", "Callable()"],
	TYPE_SIGNAL: ["sibling.renamed"],
	TYPE_DICTIONARY: ["{}", '{"a": #}'],
	TYPE_ARRAY: ["[]", "[#, #]"],
	TYPE_PACKED_BYTE_ARRAY: ["PackedByteArray([@, @])", "[]"],
	TYPE_PACKED_INT32_ARRAY: ["PackedInt32Array([@, @])", "[@, @, @]"],
	TYPE_PACKED_INT64_ARRAY: ["PackedInt64Array([@, @])", "[]"],
	TYPE_PACKED_FLOAT32_ARRAY: ["PackedFloat32Array([#, #])", "[#]"],
	TYPE_PACKED_FLOAT64_ARRAY: ["PackedFloat64Array([#, #])", "[#]"],
	TYPE_PACKED_STRING_ARRAY: ["PackedStringArray()", '["a", "b"]'],
	TYPE_PACKED_VECTOR2_ARRAY: ["PackedVector2Array()", "[Vector2(#, #), Vector2(#, #), Vector2(#, #)]"],
	TYPE_PACKED_VECTOR3_ARRAY: ["PackedVector3Array()", "[Vector3(#, #, #), Vector3(#, #, #), Vector3.UP]"],
	TYPE_PACKED_COLOR_ARRAY: ["PackedColorArray()", "[Color.RED, Color.BLUE, Color.RED]"],
	TYPE_PACKED_VECTOR4_ARRAY: ["PackedVector4Array()"],
}
const TEXT_TYPES := [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]
## Null is zero for these.
const NUMERIC_TYPES := [TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I]
const ANY_TYPES := [TYPE_BOOL, TYPE_FLOAT, TYPE_STRING, TYPE_VECTOR2, TYPE_COLOR, TYPE_OBJECT, TYPE_ARRAY]
const NODES := ["it", "parent", "sibling", "child", "spare"]
## Parts of the names of classes that reach the network, other programs, devices or files, or that only serve
## other languages.
const LEFT_OUT := [
	"HTTP", "Multiplayer", "XR", "FileDialog", "LinkButton", "StatusIndicator", "Microphone", "Extension"
]

var random := RandomNumberGenerator.new()
## The classes of the objects that the present trial needs.
var made: Array[String] = []
var kinds := {}


func pick(items: Array) -> Variant:
	return items[random.randi_range(0, items.size() - 1)]


func chance(share: float) -> bool:
	return random.randf() < share


## `base` and the classes below it that a game can make, in alphabetical order.
func kinds_of(base: String) -> Array:
	if base not in kinds:
		kinds[base] = (Array(ClassDB.get_inheriters_from_class(base)) + [base]).filter(is_usable)
		kinds[base].sort()
	return kinds[base]


func is_usable(type: String) -> bool:
	var is_core := ClassDB.class_get_api_type(type) == ClassDB.API_CORE
	return is_core and ClassDB.can_instantiate(type) and not LEFT_OUT.any(type.contains)


## A value that fits `parameter`, which is an entry of a method's or a property list.
func right(parameter: Dictionary) -> String:
	var type: int = parameter.type
	if type == TYPE_NIL:
		return right({"type": pick(ANY_TYPES), "class_name": "Node", "hint_string": ""})
	if type == TYPE_OBJECT:
		return object(pick(classes_of(parameter)))
	if type == TYPE_INT:
		return integer(parameter.class_name)
	if type in TEXT_TYPES:
		return '"%s"' % pick(TEXTS)
	if type in [TYPE_ARRAY, TYPE_DICTIONARY] and parameter.hint_string:
		return FORMS[type][0]
	var text := ""
	for letter: String in pick(FORMS[type]):
		text += pick(NUMBERS) if letter == "#" else pick(INTEGERS) if letter == "@" else letter
	return text


## A value that Luny must refuse for `parameter`.
func wrong(parameter: Dictionary) -> String:
	var type: int = parameter.type
	if type == TYPE_NIL:
		return pick(["NAN", "Vector2(INF, 0)"])
	if type == TYPE_OBJECT:
		var values := ["1", '"a"', "[it]", "Vector2.ONE"]
		var classes := classes_of(parameter)
		for other: String in ["Timer", "Gradient"]:
			var fits := func(base: String) -> bool: return ClassDB.is_parent_class(other, base)
			if not classes.any(fits) and chance(0.5):
				return make(other)
		return pick(values)
	var values := ["NAN", "Rect2()" if type not in [TYPE_RECT2, TYPE_RECT2I] else "Basis()"]
	if type not in NUMERIC_TYPES:
		values += ["null"]
	if type not in NUMERIC_TYPES + [TYPE_RID]:
		values += ["gone", "sibling"]
	if type not in TEXT_TYPES:
		values += ['"no such thing"']
	if type < TYPE_DICTIONARY:
		values += ["[1]", "{a: 1}"]
	return pick(values)


func classes_of(parameter: Dictionary) -> Array:
	var classes := Array(String(parameter.class_name).split(",")).filter(ClassDB.class_exists)
	return classes if classes else ["Object"]


func object(base: String) -> String:
	if chance(0.25) or not kinds_of(base):
		return pick(["null", "gone"])
	if base == "Object" or base == "Node":
		return pick(NODES)
	return make(pick(kinds_of(base)))


func make(type: String) -> String:
	made.append(type)
	return "made[%d]" % (made.size() - 1)


## `enumeration` is empty, or such as `Node.ProcessMode`.
func integer(enumeration: String) -> String:
	var type := enumeration.get_slice(".", 0)
	if "." not in enumeration or not ClassDB.class_exists(type) or chance(0.03):
		return pick(INTEGERS)
	var names := Array(ClassDB.class_get_enum_constants(type, enumeration.get_slice(".", 1)))
	return str(ClassDB.class_get_integer_constant(type, pick(names))) if names else "0"
