extends "case.gd"
## GDScript that extends LunyBehaviour, and GDScript that calls into a running handler.


class Witness:
	extends LunyBehaviour
	var note: Callable

	func _ready() -> void:
		note.call("_ready")

	func _enter_tree() -> void:
		pass

	func _exit_tree() -> void:
		pass

	func _on_awake() -> void:
		note.call("awake")

	func _on_enabled() -> void:
		note.call("enabled")

	func _on_ready() -> void:
		note.call("ready")

	func _on_heartbeat(delta: float) -> void:
		note.call("heartbeat", roundi(1 / delta))

	func _on_update(delta: float) -> void:
		note.call("update", roundi(1 / delta))

	func _process(_delta: float) -> void:
		note.call("_process")

	func _on_late_update(delta: float) -> void:
		note.call("late", roundi(1 / delta))

	func _on_disabled() -> void:
		note.call("disabled")

	func _on_destroyed() -> void:
		note.call("destroyed")

	func switch_off() -> void:
		enabled = false


class Caller:
	extends Node2D
	var work: Callable

	func act() -> Variant:
		return work.call()


class Mover:
	extends Node2D

	func _process(_delta: float) -> void:
		position.x += 1


func witness() -> Witness:
	var behaviour := Witness.new()
	behaviour.note = note
	return behaviour


func test_a_subclass_gets_the_lifecycle_beside_godots_own() -> void:
	var behaviour := run("", null, witness())
	behaviour.destroyed.connect(note.bind("signal"))
	expect_trace(["_ready", "awake", "enabled"])
	await frames(1)
	expect_trace(["ready", "heartbeat 60", "update 60", "_process", "late 60"])
	behaviour.switch_off()
	behaviour.enabled = true
	behaviour.get_parent().free()
	expect_trace(["disabled", "enabled", "disabled", "destroyed", "signal"])


func test_virtuals_follow_the_scripts_handlers() -> void:
	run('On.Awake(Event.Emit("script"))', null, witness())
	expect_trace(["_ready", "script", "awake", "enabled"])


func test_late_update_follows_a_process_of_the_highest_priority() -> void:
	var camera := run("", null, preload("follow_camera.gd").new())
	camera.target = Mover.new()
	camera.target.process_priority = 2147483647
	scene.add_child(camera.target)
	await frames(3)
	expect(camera.get_parent().position, Vector2(3, 0))


func test_the_manuals_conversation() -> void:
	var host: Node2D = preload("talk.gd").new()
	var source := """var hp = Var.Define("hp", 10)
		On.Event("hit").Do(hp -= Event.Value - Var.Define("armour", 0), Event.Emit("hurt", hp))"""
	make(source, host).name = "LunyBehaviour"
	scene.add_child(host)
	host.take_hit(5)
	expect([host.shouts, Luny.get_global("last_hp")], [["hurt with 7 left"], 7.0])


func test_a_handler_calls_gdscript_that_uses_the_same_behaviour() -> void:
	var host := Caller.new()
	var source := """var hp = Var.Define("hp", 1)
		Timer("t").In(0).Seconds().Manual().Do(Event.Emit("timer"))
		On.Event("go").Do(Event.Emit("got", Self.Call("act")), Event.Emit("hp", hp))
		On.Event("inner").Do(Event.Emit("inner", Event.Value))"""
	var behaviour := run(source, host)
	host.work = func() -> float:
		behaviour.set_var("hp", behaviour.get_var("hp") + 1)
		behaviour.send("inner", "sent")
		behaviour.start_coroutine("t")
		behaviour.order = 3
		behaviour.input_pattern = "p2_{}"
		return behaviour.save_state().size() * 0 + 5
	behaviour.send("go")
	await frames(1)
	expect_trace(["got 5.0", "hp 2.0", "inner sent", "timer"])


func test_free_inside_a_method_or_a_setter_waits_for_the_end_of_the_frame() -> void:
	var ending := 'On.Destroyed(Event.Emit("destroyed"))\n'
	var free := 'Self.Call("free"), GVar["exists"] = Self.Exists)'
	var sent := run(ending + 'On.Event("go").Do(' + free)
	sent.send("go")
	expect([is_instance_valid(sent), Luny.get_global("exists")], [true, false])
	var switched := run(ending + "On.Disabled(" + free)
	switched.enabled = false
	expect(switched.get_parent().is_queued_for_deletion(), true)
	await frames(2)
	expect([is_instance_valid(sent), is_instance_valid(switched)], [false, false])
	expect_trace(["destroyed", "destroyed"])


func test_free_inside_a_notification_waits_for_the_end_of_the_frame() -> void:
	var behaviour := run('On.Awake(Self.Call("free"))\nOn.Destroyed(Event.Emit("destroyed"))')
	expect(behaviour.get_parent().is_queued_for_deletion(), true)
	await frames(2)
	expect_trace(["destroyed"])


func test_awake_comes_although_the_host_blocks_its_signals() -> void:
	var host := Caller.new()
	host.set_block_signals(true)
	run('On.Awake(Event.Emit("awake"))\nOn.Update(Event.Emit("update"))', host)
	await frames(1)
	expect_trace(["awake", "update"])


func test_replace_by_gives_the_behaviour_a_host_of_another_class() -> void:
	var behaviour := run("On.Update(Transform.Move(Vector2.Right, 60))")
	var former := behaviour.get_parent()
	var solid := Node3D.new()
	await frames(1)
	former.replace_by(solid)
	former.free()
	await frames(2)
	expect(solid.position.round(), Vector3(2, 0, 0))


func test_a_control_that_frees_itself_as_it_moves() -> void:
	var host := Control.new()
	var behaviour := run("On.Update(Transform.Move(Vector2.Right, 60), Transform.Rotate(1))", host)
	host.item_rect_changed.connect(behaviour.free)
	await frames(2)
	expect([is_instance_valid(behaviour), host.position.round()], [false, Vector2(1, 0)])


func test_methods_report_what_they_cannot_do() -> void:
	var behaviour := make('Var.Constant("most", 5)')
	behaviour.send("early")
	expect(behaviour.load_state({}), ERR_UNAVAILABLE)
	scene.add_child(behaviour.get_parent())
	behaviour.start_coroutine("nothing")
	expect(behaviour.get_state("none"), "")


func test_a_world_position_in_3d_under_a_turned_and_under_a_flat_parent() -> void:
	var parent := Node3D.new()
	parent.transform = Transform3D(Basis(Vector3.UP, 1).scaled(Vector3(2, 3, 4)), Vector3(5, 6, 7))
	var behaviour := make('On.Event("go").Do(Transform.GlobalPosition = Event.Value)', Node3D.new())
	var host: Node3D = behaviour.get_parent()
	parent.add_child(host)
	scene.add_child(parent)
	behaviour.send("go", Vector3(1, 2, 3))
	expect([host.global_position.snappedf(0.001).round(), host.basis], [Vector3(1, 2, 3), Basis()])
	var before := host.position
	parent.scale = Vector3.ZERO
	behaviour.send("go", Vector3.ONE)
	expect(host.position, before)


func test_a_child_taken_out_of_a_destroyed_parent_lives_on() -> void:
	var parent := run('On.Event("go").Do(Self.Destroy())')
	var child := make('On.Enabled(Event.Emit("enabled"))\nOn.Disabled(Event.Emit("disabled"))').get_parent()
	parent.add_sibling(child)
	parent.send("go")
	child.reparent(scene)
	await frames(2)
	expect_trace(["enabled", "disabled", "enabled"])


func test_a_subclass_gets_ready_although_its_script_disabled_it_first() -> void:
	var behaviour := run("On.Ready(Self.Disable())", null, witness())
	await frames(1)
	behaviour.get_parent().process_mode = Node.PROCESS_MODE_INHERIT
	expect_trace(["_ready", "awake", "enabled", "disabled", "enabled", "ready"])


func test_a_behaviour_is_switched_while_a_process_mode_is_on_its_way_to_it() -> void:
	var first := run('On.Enabled(Event.Emit("first"))')
	var second := make('On.Enabled(Event.Emit("second"))', first.get_parent())
	first.get_parent().process_mode = Node.PROCESS_MODE_DISABLED
	first.emitted.connect(func(_event: String, _value: Variant) -> void: second.enabled = true)
	first.get_parent().process_mode = Node.PROCESS_MODE_INHERIT
	expect_trace(["first", "second", "first", "second"])


func test_a_behaviour_adopts_a_host_that_is_outside_the_tree() -> void:
	var behaviour := run('On.Destroyed(Event.Emit("under", Self.Name))')
	var shelf := Node.new()
	shelf.name = "Shelf"
	behaviour.get_parent().remove_child(behaviour)
	shelf.add_child(behaviour)
	shelf.free()
	expect_trace(["under Shelf"])
