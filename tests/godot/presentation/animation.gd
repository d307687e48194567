extends "res://stage.gd"


func run() -> void:
	var puppet := add("Node2D", "Puppet")
	var player := add("AnimationPlayer", "Player", add("Node", "Rig", puppet))
	var library := AnimationLibrary.new()
	library.add_animation("walk", Animation.new())
	library.add_animation("jump", Animation.new())
	player.add_animation_library("", library)
	player.animation_started.connect(func(clip: StringName) -> void: print("started ", clip))
	var walking := act('On.Update(Animation.Play("walk"))', puppet)
	await frames(31)
	print(roundi(player.current_animation_position * 10))
	walking.free()
	act('Animation.Play("jump"); Animation.Stop()', puppet)
	print(player.is_playing())
	act('On.Update(Animation.Play("wlak"))', puppet)

	for kind: String in ["AnimatedSprite2D", "AnimatedSprite3D"]:
		var sprite := add(kind, kind)
		sprite.sprite_frames = SpriteFrames.new()
		sprite.sprite_frames.add_animation("run")
		for frame in 5:
			sprite.sprite_frames.add_frame("run", PlaceholderTexture2D.new())
		act('On.Update(Animation.Play("run"))', sprite)
		await frames(31)
		print(sprite.animation, " ", sprite.frame)
	act('Animation.Play("run")', add("Node2D", "Statue"))
