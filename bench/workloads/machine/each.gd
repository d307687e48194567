extends Sprite2D

enum State { WALK, REST, LOOK }

var state := State.WALK
var stamina: float = 5.0
var heading: float = -1.0
var rounds: int = 0
var time_left: float = 0.0


func _process(delta: float) -> void:
	match state:
		State.WALK:
			position.x += heading * 120.0 * delta
			stamina -= 67.0 * delta
			if stamina <= 0.0:
				modulate = Color.GRAY
				state = State.REST
		State.REST:
			stamina += 101.0 * delta
			if stamina >= 5.0:
				modulate = Color.WHITE
				rounds += 1
				time_left = 0.06
				state = State.LOOK
		State.LOOK:
			time_left -= delta
			if time_left <= 0.0:
				heading = -heading
				state = State.WALK
