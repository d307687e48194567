extends Sprite2D


func _ready() -> void:
	var tween := create_tween().set_loops()
	var swell := tween.tween_property(self, ^"scale", Vector2(1.5, 1.5), 0.2)
	swell.set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_OUT)
	tween.tween_property(self, ^"scale", Vector2.ONE, 0.15)
	tween.parallel().tween_property(self, ^"modulate:a", 0.2, 0.15)
	tween.tween_property(self, ^"modulate", Color.WHITE, 0.1)
