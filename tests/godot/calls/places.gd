extends RefCounted
## The events in which a trial makes its calls.

## For each: how a Luny script gets there, the nearest moment of `plain_host.gd`, and the host's class.
const ALL := {
	"awake": ["On.Awake { act() }", "ready", "Node"],
	"enabled": ["On.Enabled { act() }", "ready", "Node"],
	"ready": ["On.Ready { act() }", "frame", "Node"],
	"heartbeat": ["On.Heartbeat { act() }", "step", "Node"],
	"update": ["On.Update { act() }", "frame", "Node"],
	"late update": ["On.LateUpdate { act() }", "frame", "Node"],
	"disabled": ["On.Disabled { act() }", "exit", "Node"],
	"destroyed": ["On.Destroyed { act() }", "end", "Node"],
	"change": ["let n = 0; On.Update { n += 1 }; On.Change(n) { act() }", "frame", "Node"],
	"timer": ['Timer("t").In(1).Frames() { act() }', "frame", "Node"],
	"task": ['Coroutine("c").Run { Wait(1).Frames(); act() }', "frame", "Node"],
	"clean-up": ['Coroutine("c").Run(Wait(99).Seconds().Finally(act()))', "exit", "Node"],
	"machine":
	['StateMachine("m", State("a").After(1).Frames().GoTo("b"), State("b").Enter(act()))', "frame", "Node"],
	"event": ['On.Event("go") { act() }', "call", "Node"],
	"function": ["func go() { act() }", "call", "Node"],
	"deferred": ["On.Ready { act.call_deferred() }", "deferred", "Node"],
	"signal": ['On.Signal("renamed") { act() }', "renamed", "Node"],
	"tree signal": ['On.Signal("child_entered_tree") { act() }', "child", "Node"],
	"input": ['On.Input("ui_accept") { act() }', "frame", "Node"],
	"_input": ["func _input(event) { act() }", "input", "Node"],
	"draw": ['On.Signal("draw") { act() }', "draw", "Node2D"],
	"collision 2D": ["On.Collision() { act() }", "step", "CharacterBody2D"],
	"collision 3D": ["On.Collision() { act() }", "step", "CharacterBody3D"],
	"body 2D": ['On.Signal("body_entered") { act() }', "body", "Area2D"],
	"body 3D": ['On.Signal("body_entered") { act() }', "body", "Area3D"],
	"forces 2D": ["func _integrate_forces(state) { act() }", "forces", "RigidBody2D"],
	"forces 3D": ["func _integrate_forces(state) { act() }", "forces", "RigidBody3D"],
}
## A wider class that will do as the host.
const WIDER := {
	"Node2D": "CanvasItem", "CharacterBody2D": "CollisionObject2D", "CharacterBody3D": "CollisionObject3D"
}


static func can_host(type: String, place: String) -> bool:
	# A viewport of its own hears no input, and a bone touches nothing until it is simulated.
	var is_idle_bone: bool = type.begins_with("PhysicalBone") and ALL[place][2] != "Node"
	if "input" in place and ClassDB.is_parent_class(type, "Viewport") or is_idle_bone:
		return false
	var needed: String = ALL[place][2]
	return ClassDB.is_parent_class(type, WIDER.get(needed, needed))
