@tool
extends RefCounted
## The scripts that a new one starts from, in Attach Script and in the Inspector of a LunyBehaviour.

const MOVER := """// Moves with WASD, the arrow keys or a gamepad.
var speed = Var.Export("speed", {speed}).Range(0, {most})

On.Input("Move") { Transform.Move(Input.Direction(), speed) }
"""

const BODY_MOVER := """// Moves with WASD, the arrow keys or a gamepad, and stops at walls.
var speed = Var.Export("speed", {speed}).Range(0, {most})

On.Heartbeat { Physics.Move(Input.Direction("Move"), speed) }
"""

const PLATFORMER := """// Runs, falls and jumps. It needs a collision shape, and a floor to stand on.
extends {body}

var speed = Var.Export("speed", {speed}).Range(0, {most})
var jump = Var.Export("jump", {jump})
var gravity = Var.Export("gravity", {gravity})

On.Heartbeat {
	Physics.Move({steering}, speed)
	velocity.y {down}= gravity * Time.Delta
	if is_on_floor() && Input.IsPressed("Jump") { velocity.y = {up}jump }
}
"""

const SPAWNER := """// Drag a scene onto "Scene" in the Inspector, and it appears here again and again.
var scene = Var.Export("scene", Scene)
var seconds = Var.Export("seconds", 1).Range(0.1, 10)

Timer("spawn").Every(seconds).Seconds() {
	if scene { Prefab.Instantiate(scene) }
}
"""

const EMPTY := """// Type "On." to see the events that a script can handle.
On.Ready {
}

On.Update {
}
"""

## Pixels, with Y pointing down.
const IN_2D: Dictionary[String, Variant] = {
	"body": "CharacterBody2D",
	"speed": 300,
	"most": 1000,
	"jump": 500,
	"gravity": 1200,
	"steering": 'Input.Value("Move").x',
	"down": "+",
	"up": "-",
}
## Metres, with Y pointing up.
const IN_3D: Dictionary[String, Variant] = {
	"body": "CharacterBody3D",
	"speed": 5,
	"most": 20,
	"jump": 7,
	"gravity": 20,
	"steering": 'Input.Direction("Move")',
	"down": "-",
	"up": "",
}
## The titles that Attach Script lists under each class. It chooses the first of the nearest class.
const LISTED: Dictionary[StringName, Array] = {
	&"Node": ["Empty", "Spawner"],
	&"Node2D": ["Top-down mover"],
	&"Node3D": ["Top-down mover"],
	&"Control": ["Empty", "Top-down mover"],
	&"RigidBody2D": ["Top-down mover"],
	&"RigidBody3D": ["Top-down mover"],
	&"CharacterBody2D": ["Top-down mover", "Platformer"],
	&"CharacterBody3D": ["Top-down mover", "Platformer"],
}
const DESCRIPTIONS: Dictionary[String, String] = {
	"Top-down mover": "Moves with WASD, the arrow keys or a gamepad",
	"Platformer": "Runs, falls and jumps",
	"Spawner": "Instantiates a scene at an interval",
	"Empty": "Two empty handlers",
}


## The text of each template that works on a host of that class, by its title.
static func suited_to(host: StringName) -> Dictionary[String, String]:
	var is_a := func(base: StringName) -> bool: return ClassDB.is_parent_class(host, base)
	var units := IN_3D if is_a.call(&"Node3D") else IN_2D
	var is_character := [&"CharacterBody2D", &"CharacterBody3D"].any(is_a)
	var templates: Dictionary[String, String] = {}
	if is_character or [&"RigidBody2D", &"RigidBody3D"].any(is_a):
		templates["Top-down mover"] = BODY_MOVER.format(units)
	elif [&"Node2D", &"Node3D", &"Control"].any(is_a):
		templates["Top-down mover"] = MOVER.format(units)
	if is_character:
		templates["Platformer"] = PLATFORMER.format(units)
	templates["Spawner"] = SPAWNER
	templates["Empty"] = EMPTY
	return templates


## The templates of one class, in the form that the library hands to Attach Script.
static func listed_under(host: StringName) -> Array[Dictionary]:
	var listed: Array[Dictionary] = []
	for title: String in LISTED.get(host, []):
		var content := suited_to(host)[title]
		if "\nextends " not in content:
			content = content.insert(content.find("\n") + 1, "extends _BASE_\n\n")
		var template := {
			"inherit": host, "name": title, "description": DESCRIPTIONS[title], "content": content
		}
		listed.append(template.merged({"id": listed.size(), "origin": 0}))
	return listed


## A template of Luny's or of the user's, with Godot's placeholders filled in.
static func filled(template: String, file_name: String, base: String, indentation: String) -> String:
	var bases: Dictionary[String, String] = {}
	for script_class: Dictionary in ProjectSettings.get_global_class_list():
		bases[str(script_class["class"])] = str(script_class.base)
		# One script cannot extend another, but it can have all of a Luny one.
		if script_class["class"] == base and script_class.language == "Luny":
			template = template.replace("extends _BASE_\n", 'extends _BASE_\nimport "%s"\n' % script_class.path)
	for step: int in bases.size():
		base = bases.get(base, base)
	# A behaviour's script runs on the parent.
	if not ClassDB.class_exists(base) or ClassDB.is_parent_class(base, &"LunyBehaviour"):
		template = template.replace("extends _BASE_\n\n", "")
		base = "Node"
	file_name = RegEx.create_from_string("[^A-Za-z0-9]+").sub(file_name, "_", true).lstrip("_0123456789")
	template = template.replace("_CLASS_SNAKE_CASE_", file_name.to_snake_case())
	template = template.replace("_CLASS_", file_name.to_pascal_case())
	return template.replace("_BASE_", base).replace("\t", "_TS_").replace("_TS_", indentation)


## A path in `folder` that no file has.
static func free_path(folder: String, title: String) -> String:
	var stem := folder.path_join(title.to_snake_case().validate_filename())
	var path := stem + ".luny"
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s_%d.luny" % [stem, number]
	return path


## Writes a script. Null if that fails, which is reported.
static func create(path: String, source: String) -> LunyScript:
	var script := LunyScript.new()
	script.source = source
	var error := ResourceSaver.save(script, path)
	if error != OK:
		push_error("Luny: %s could not be written: %s." % [path, error_string(error)])
		return null
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
