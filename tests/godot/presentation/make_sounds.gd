extends SceneTree


func _initialize() -> void:
	var stream := AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(120000)
	stream.mix_rate = 1000
	stream.data = silence
	stream.save_to_wav("res://shot.wav")
	stream.save_to_wav("res://tune.wav")
	quit()
