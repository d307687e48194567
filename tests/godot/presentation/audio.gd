extends "res://stage.gd"
## The test has made shot.wav and tune.wav, which loops. Both last longer than the run.


func run() -> void:
	players()
	await files()


func players() -> void:
	var host := add("Node2D", "Host")
	var own := add("AudioStreamPlayer2D", "shot", host)
	var shared := add("AudioStreamPlayer", "Alarm")
	own.stream = sound(5)
	shared.stream = sound(5)
	act('Audio.Play("shot"); Audio.Play("Alarm")', host)
	print(own.playing, " ", shared.playing, " ", voices())
	act('Audio.Stop("shot"); Audio.Stop("Alarm")', host)
	print(own.playing, " ", shared.playing)
	act('Audio.Play(null); Audio.Play(Get.Child("shot"))', host)
	print(own.playing)
	act('Audio.Play("shto")', host)
	act('Audio.Play("Alrm")', host)
	host.free()


func files() -> void:
	var host := add("Node2D", "Host")
	act('On.Destroyed(For(100).Do(Audio.Play("shot")))', host)
	host.free()
	print("after its host: ", voices())
	var gun := act('On.Update(Audio.Play("shot"), Audio.Play("tune"))')
	await frames(20)
	gun.free()
	print("every frame: ", voices())
	act('Audio.Stop("shot")')
	print("stopped: ", voices())
	var speaker := act('On.Event("play").Do(Audio.Play(Event.Value))')
	for index in 50:
		speaker.send("play", sound(60))
	print("many: ", voices())
	act('Audio.Stop("tune")')
	print("the tune was among them: ", voices())
	act('When.App.Quits(Audio.Play("shot"))')


func sound(seconds: int) -> AudioStream:
	var stream := AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(seconds * 1000)
	stream.mix_rate = 1000
	stream.data = silence
	return stream


func voices() -> int:
	var all := root.get_node("LifecycleAdapter").get_children(true)
	return all.filter(func(node: Node) -> bool: return node.get("playing") == true).size()
