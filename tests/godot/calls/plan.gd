extends SceneTree
## Writes random trials to `trials.json`: `--script plan.gd -- SEED TRIALS`.
##
## It runs in the editor's build, so what a member takes is known apart from Luny's tables and the export.
## Each trial is built round the next member of a shuffled list of all, so a long round leaves none out.

const Places := preload("places.gd")
const Samples := preload("samples.gd")
const CALLS := 8
## Parts of the names of members that reach the network or files, take minutes, or only print. After
## `custom_viewport`, Godot keeps a freed camera as the root's, which would spoil all later trials.
const LEFT_OUT := ["rpc", "multiplayer", "bake", "print_", "capture_rect", "custom_viewport"]
## Luny defers or refuses some calls of these, so their results are not compared with GDScript's.
const GUARDED := [
	"free",
	"set_script",
	"replace_by",
	"add_child",
	"add_sibling",
	"reparent",
	"notification",
	"propagate_notification",
	"notify_thread_safe",
	"notify_deferred_thread_group",
	"call",
	"callv",
	"call_thread_safe",
	"propagate_call",
	"set",
	"set_indexed",
	"set_thread_safe",
]
## Changes to the tree, which random arguments seldom hit upon. Luny guards these too.
const UPHEAVALS := [
	"parent.remove_child(it)",
	"parent.remove_child(it); sibling.add_child(it)",
	"parent.move_child(it, -1)",
	"it.reparent(sibling)",
	"parent.reparent(spare)",
	"it.request_ready(); it.reparent(sibling)",
	"it.replace_by(spare)",
	"it.free()",
	"it.queue_free()",
	"parent.free()",
	"parent.process_mode = Node.PROCESS_MODE_DISABLED",
	"it.set_script(null)",
	"it.add_child(spare)",
	"out.append(it.duplicate()); parent.add_child(out[-1])",
	"if it.get_child_count(): it.get_child(-1).free()",
	"if it.get_child_count(): it.get_child(-1).reparent(sibling)",
	'if it.has_node("Shape"): it.get_node("Shape").shape = null',
	'if it.has_node("Shape"): it.get_node("Shape").free()',
]

var samples := Samples.new()
## For each class, the members that it declares.
var members := {}
## For each class, its methods by name.
var methods := {}


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	samples.random.seed = int(arguments[0])
	seed(int(arguments[0]))
	for type: String in samples.kinds_of("Node"):
		for base: String in ancestry(type):
			if base not in members:
				members[base] = methods_of(base) + properties_of(base)
	var all := []
	members.values().map(all.append_array)
	all.shuffle()
	var trials := range(int(arguments[1])).map(
		func(index: int) -> Dictionary: return trial(all[index % all.size()])
	)
	FileAccess.open("res://trials.json", FileAccess.WRITE).store_string(JSON.stringify(trials))
	print("%d classes with %d members" % [samples.kinds_of("Node").size(), all.size()])
	quit()


func ancestry(type: String) -> Array:
	return [type] + ancestry(ClassDB.get_parent_class(type)) if type else []


func is_wanted(member: Dictionary) -> bool:
	var title: String = member.name
	return title.is_valid_ascii_identifier() and title[0] != "_" and not LEFT_OUT.any(title.contains)


func methods_of(type: String) -> Array:
	var wanted := ClassDB.class_get_method_list(type, true).filter(is_wanted)
	if type == "Object":
		wanted.append({"name": "free", "args": [], "default_args": [], "flags": 0})
	return wanted.map(func(method: Dictionary) -> Dictionary: return method.merged({"owner": type}))


func method_named(type: String, title: String) -> Dictionary:
	for base: String in ancestry(type):
		if base not in methods:
			methods[base] = {}
			for method: Dictionary in ClassDB.class_get_method_list(base, true):
				methods[base][method.name] = method
		if title in methods[base]:
			return methods[base][title]
	return {}


func properties_of(type: String) -> Array:
	var properties := []
	for property: Dictionary in ClassDB.class_get_property_list(type, true).filter(is_wanted):
		var setter := method_named(type, ClassDB.class_get_property_setter(type, property.name))
		if setter:
			# A setter may take an index first, or options last, and more than its property.
			var value: Dictionary = setter.args[0 if setter.default_args else -1]
			if value.type in [TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY] and property.hint_string:
				value = property
			properties.append({"owner": type, "name": property.name, "value": value})
	return properties


func trial(lead: Dictionary) -> Dictionary:
	samples.made = []
	var type: String = samples.pick(samples.kinds_of("Node" if lead.owner == "Object" else lead.owner))
	var place: String = samples.pick(Places.ALL.keys())
	var is_host := Places.can_host(type, place) and samples.chance(0.8)
	var levels := ancestry(type).filter(func(base: String) -> bool: return not members[base].is_empty())
	var chosen := []
	for index: int in CALLS - 1:
		var level: String = levels[0] if samples.chance(0.4) else samples.pick(levels)
		chosen.append(samples.pick(members[level]))
	chosen.insert(samples.random.randi_range(0, CALLS - 1), lead)
	var calls := chosen.map(right_call.bind(is_host))
	var has_upheaval := samples.chance(0.25)
	if has_upheaval:
		calls.insert(samples.random.randi_range(0, CALLS), upheaval())
	return {
		"class": type,
		"place": place,
		"is_host": is_host,
		"is_own": samples.chance(0.5) or place.begins_with("forces"),
		"is_queued": samples.chance(0.5),
		"is_rehearsed": samples.chance(0.4),
		"is_guarded": has_upheaval or chosen.any(is_guarded),
		"calls": calls,
		"wrong": wrong_call(lead),
		"made": samples.made,
	}


func is_guarded(member: Dictionary) -> bool:
	return member.name in GUARDED


func upheaval() -> Dictionary:
	var gdscript: String = samples.pick(UPHEAVALS)
	return {
		"luny": gdscript.replace(": ", " { ") + " }" if ": " in gdscript else gdscript, "gdscript": gdscript
	}


func right_call(member: Dictionary, is_host: bool) -> Dictionary:
	# The build knows the class of `Self`, and not that of `it`.
	var receiver := "Self" if is_host and samples.chance(0.5) else "it"
	var form := ""
	if "value" in member:
		form = "{0}.%s = %s; out.append({0}.%s)" % [member.name, samples.right(member.value), member.name]
	else:
		var count: int = member.args.size() - samples.random.randi_range(0, member.default_args.size())
		var arguments: Array = member.args.slice(0, count).map(samples.right)
		if member.flags & METHOD_FLAG_VARARG and samples.chance(0.5):
			arguments.append(samples.right({"type": TYPE_NIL}))
		form = "{0}.%s(%s)" % [member.name, ", ".join(arguments)]
		if gives_value(member):
			form = "out.append(%s)" % form
	return {
		"member": "%s.%s" % [member.owner, member.name],
		"luny": form.format([receiver]),
		"gdscript": form.format(["it"]),
	}


func gives_value(method: Dictionary) -> bool:
	var result: Dictionary = method.get("return", {"type": TYPE_NIL, "usage": 0})
	return result.type != TYPE_NIL or result.usage & PROPERTY_USAGE_NIL_IS_VARIANT


func wrong_call(member: Dictionary) -> String:
	if "value" in member:
		return "it.%s = %s" % [member.name, samples.wrong(member.value)]
	var arguments: Array = member.args.map(samples.right)
	var required: int = arguments.size() - member.default_args.size()
	if arguments and samples.chance(0.8):
		var index := samples.random.randi_range(0, arguments.size() - 1)
		arguments[index] = samples.wrong(member.args[index])
	elif required:
		arguments.resize(required - 1)
	else:
		arguments.append("1")
	return "it.%s(%s)" % [member.name, ", ".join(arguments)]
