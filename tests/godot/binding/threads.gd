extends "case.gd"
## Scenes loaded, instantiated and freed on other threads.

const LIFE := """var hp = Var.Export("hp", 1)
	Signal.Define("ping")
	On.Awake(GVar["awake"] += hp)
	On.Signal("ping").Do(Event.Emit("ping", Event.Value))
	On.Disabled(Event.Emit("disabled"))
	On.Destroyed(GVar["destroyed"].Inc())"""


func on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


func test_scenes_load_and_instantiate_on_many_threads() -> void:
	write("res://life.luny", LIFE)
	var behaviour := make("")
	behaviour.luny_script = load("res://life.luny")
	behaviour.set("vars/hp", 2)
	save_scene(behaviour.get_parent(), "res://life.tscn")
	expect(ResourceLoader.has_cached("res://life.luny"), false)

	ResourceLoader.load_threaded_request("res://life.tscn", "", true)
	var packed: PackedScene = ResourceLoader.load_threaded_get("res://life.tscn")
	var build := func() -> Array: return range(50).map(func(_index: int) -> Node: return packed.instantiate())
	var threads := [Thread.new(), Thread.new(), Thread.new(), Thread.new()]
	for thread: Thread in threads:
		thread.start(build)
	for thread: Thread in threads:
		thread.wait_to_finish().map(scene.add_child)
	expect(Luny.get_global("awake"), 400.0)


func test_a_host_freed_on_a_thread_is_destroyed_on_the_main_one() -> void:
	var host := run(LIFE).get_parent()
	Luny.set_global("destroyed", 0)
	scene.remove_child(host)
	on_thread(func() -> void: host.free())
	expect(Luny.get_global("destroyed"), 0.0)
	await frames(1)
	expect(Luny.get_global("destroyed"), 1.0)


func test_signals_and_properties_from_a_thread_wait_for_the_main_one() -> void:
	var behaviour := run(LIFE)
	var source := RefCounted.new()
	source.add_user_signal("done")
	Luny.set_global("source", source)
	run('On.Signal(GVar.Define("source", 0), "done").Do(Event.Emit("done", Event.Value))')
	await frames(1)
	on_thread(func() -> void: source.emit_signal("done", "late"))
	on_thread(func() -> void: behaviour.enabled = false)
	expect_trace([])
	await frames(1)
	trace.sort()
	expect_trace(["disabled", "done late"])


func test_methods_refuse_other_threads() -> void:
	var behaviour := run(LIFE)
	expect(on_thread(func() -> Variant: return behaviour.get_var("hp")), null)
	on_thread(func() -> void: Luny.set_global("other", 1))
	expect(Luny.get_global("other"), null)


func test_a_process_mode_set_in_a_thread_group_disables() -> void:
	var sleeper := GDScript.new()
	sleeper.source_code = "extends Node\nfunc _process(_delta): process_mode = PROCESS_MODE_DISABLED"
	sleeper.reload()
	var host: Node = sleeper.new()
	host.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	run('On.Disabled(Event.Emit("disabled"))', host)
	await frames(3)
	expect_trace(["disabled"])
