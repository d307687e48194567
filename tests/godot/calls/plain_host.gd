extends Node
## Stands in for a Luny script, to show whether Godot survives a trial at all.

var stage: RefCounted


func _enter_tree() -> void:
	if stage and not renamed.is_connected(reach):
		renamed.connect(reach.bind("renamed"))
		child_entered_tree.connect(reach.bind("child").unbind(1))
		if has_signal("body_entered"):
			connect("body_entered", reach.bind("body").unbind(1))
		reach.call_deferred("deferred")


func _ready() -> void:
	reach("ready")


func _process(_delta: float) -> void:
	reach("frame")


func _physics_process(_delta: float) -> void:
	reach("step")


func _input(_event: InputEvent) -> void:
	reach("input")


func _draw() -> void:
	reach("draw")


func _integrate_forces(_state: Object) -> void:
	reach("forces")


func _exit_tree() -> void:
	reach("exit")


## Destroyed comes when a dying host has left its parent, or when it frees its LunyBehaviour.
func _notification(what: int) -> void:
	if stage and what == (NOTIFICATION_UNPARENTED if stage.trial.is_own else NOTIFICATION_PREDELETE):
		reach("end")


func reach(moment: String) -> void:
	if stage and stage.moment == moment and stage.take_turn():
		stage.act_in_gdscript()
