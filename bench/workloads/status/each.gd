extends Sprite2D

var hp: float = 100.0
var mood: String = "calm"
var caption: String = ""


func _process(delta: float) -> void:
	hp -= 7.0 * delta
	if hp > 60.0:
		mood = "calm"
	elif hp > 30.0:
		mood = "wary"
	else:
		mood = "afraid"
	caption = mood + ": " + str(ceili(hp))
	self_modulate = Color.RED if mood == "afraid" else Color(1.0 - hp / 100.0, 1.0, 0.0)
