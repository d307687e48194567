extends Node
## Names a Luny class and a global class, so it compiles only in an imported project.

var behaviour: LunyBehaviour


func _ready() -> void:
	InputMap.add_action(ActionNames.DASH)
