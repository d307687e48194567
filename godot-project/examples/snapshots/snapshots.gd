extends Node2D
## Keeps a running behaviour as JSON text, and puts it back.

var snapshot: String

@onready var courier: LunyBehaviour = $Courier/Behaviour


func _on_save_pressed() -> void:
	snapshot = JSON.stringify(courier.save_state())
	($Load as Button).disabled = false


func _on_load_pressed() -> void:
	var state: Dictionary = JSON.parse_string(snapshot)
	courier.load_state(state)
