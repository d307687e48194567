@tool
extends RefCounted
## The scripts that a new one starts from.

const MOVER := """// Moves with WASD, the arrow keys or a gamepad.
var speed = Var.Export("speed", {speed}).Range(0, {most})

On.Input("Move").Do(Transform.Move(Input.Direction(), speed))
"""

const BODY_MOVER := """// Moves with WASD, the arrow keys or a gamepad, and stops at walls.
var speed = Var.Export("speed", {speed}).Range(0, {most})

On.Heartbeat(Physics.Move(Input.Direction("Move"), speed))
"""

const PLATFORMER := """// Runs, falls and jumps. It needs a collision shape, and a floor to stand on.
var speed = Var.Export("speed", {speed}).Range(0, {most})
var jump = Var.Export("jump", {jump})
var gravity = Var.Export("gravity", {gravity})

On.Heartbeat(
	Physics.Move({steering}, speed),
	Physics.Velocity.Y {down}= gravity * Time.Delta,
	If(Physics.IsOnFloor, Input.IsPressed("Jump")).Then(Physics.Velocity.Y = {up}jump),
)
"""

const SPAWNER := """// Drag a scene onto "Scene" in the Inspector, and it appears here again and again.
var scene = Var.Export("scene", Scene)
var seconds = Var.Export("seconds", 1).Range(0.1, 10)

Timer("spawn").Every(seconds).Seconds().Do(If(scene).Then(Prefab.Instantiate(scene)))
"""

const EMPTY := """// Type "On." to see the events that a script can handle.
On.Ready()

On.Update()
"""

## Pixels, with Y pointing down.
const IN_2D: Dictionary[String, Variant] = {
	"speed": 300,
	"most": 1000,
	"jump": 500,
	"gravity": 1200,
	"steering": 'Input.Value("Move").X',
	"down": "+",
	"up": "-",
}
## Metres, with Y pointing up.
const IN_3D: Dictionary[String, Variant] = {
	"speed": 5,
	"most": 20,
	"jump": 7,
	"gravity": 20,
	"steering": 'Input.Direction("Move")',
	"down": "-",
	"up": "",
}


## The text of each template that works on `host`, by its title.
static func suited_to(host: Node) -> Dictionary[String, String]:
	var units := IN_3D if host is Node3D else IN_2D
	var is_character := host is CharacterBody2D or host is CharacterBody3D
	var templates: Dictionary[String, String] = {}
	if is_character or host is RigidBody2D or host is RigidBody3D:
		templates["Top-down mover"] = BODY_MOVER.format(units)
	elif host is Node2D or host is Node3D or host is Control:
		templates["Top-down mover"] = MOVER.format(units)
	if is_character:
		templates["Platformer"] = PLATFORMER.format(units)
	templates["Spawner"] = SPAWNER
	templates["Empty"] = EMPTY
	return templates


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
