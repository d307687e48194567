extends "case.gd"
## `PerScene` globals and clean-up, in each order in which a game can swap scenes by itself.

const ORDERS := [
	"free add current",
	"remove queue add current",
	"queue add current",
	"add current queue",
	"add queue current",
	"add current free",
	"add free current",
	"add wait current wait free",
	"add current remove wait free",
]
const COIN := """On.Awake(GVar["coins"] += 1, GVar["names"] += Self.Name)
	On.Ready(GVar["ready"].Inc())
	On.Disabled(GVar["ready"].Dec())
	On.Destroyed(GVar["coins"] -= 1)"""
const RULES := """GVar.Define("coins", 0).PerScene(); GVar.Define("ready", 0).PerScene()
	GVar.Define("names", "").PerScene(); GVar.Define("time", %d).PerScene()
	var title = GVar.Define("title", "").PerScene()
	On.Awake(title = Get.Child("Banner")["text"])
	StateMachine("m", State("on").Exit(UI.Hide("Banner"), UI.Text("Missing", 1), Camera.Shake(0, 0)))"""


func level(coins: int) -> PackedScene:
	var top := Node2D.new()
	var banner := Label.new()
	banner.name = "Banner"
	banner.text = "level %d" % coins
	top.add_child(banner)
	top.add_child(Camera2D.new())
	var folder := Node.new()
	top.add_child(folder)
	for index in coins:
		var coin := make(COIN).get_parent()
		coin.name = "C%d" % index
		folder.add_child(coin)
	make(RULES % (30 * coins), top)
	var path := "res://level%d.tscn" % coins
	save_scene(top, path)
	return load(path)


func swap(order: String, next: Node) -> void:
	for step in order.split(" "):
		match step:
			"add":
				root.add_child(next)
			"current":
				current_scene = next
			"remove":
				root.remove_child(scene)
			"queue":
				scene.queue_free()
			"free":
				scene.free()
			"wait":
				await frames(2)
	scene = next
	await frames(3)


func test_counts_are_right_in_every_order() -> void:
	var levels := [level(2), level(3)]
	for order: String in ORDERS:
		await swap(ORDERS[0], levels[0].instantiate())
		await swap(order, levels[1].instantiate())
		var globals := ["coins", "ready", "time", "title", "names"].map(Luny.get_global)
		expect([order, globals], [order, [3.0, 3.0, 90.0, "level 3", "C0C1C2"]])
		expect([order, scene.get_node("Banner").visible], [order, true])


func test_an_overlay_shares_the_globals_of_the_scene() -> void:
	await swap(ORDERS[0], level(2).instantiate())
	var source := 'On.Awake(GVar.Define("coins", 0).PerScene().Add(10))'
	save_scene(make(source).get_parent(), "res://overlay.tscn")
	var overlay: Node = load("res://overlay.tscn").instantiate()
	root.add_child(overlay)
	await frames(2)
	overlay.free()
	await frames(2)
	expect(Luny.get_global("coins"), 12.0)


func test_a_node_that_is_carried_into_the_next_scene_counts_there() -> void:
	await swap(ORDERS[0], level(2).instantiate())
	var player := run('On.Event("coin").Do(GVar["coins"].Inc()); On.Destroyed(GVar["coins"] += 10)')
	var next := level(3).instantiate()
	scene.queue_free()
	root.add_child(next)
	player.get_parent().reparent(next)
	await swap("current", next)
	player.send("coin")
	player.get_parent().free()
	expect(Luny.get_global("coins"), 14.0)


func test_a_scene_that_is_built_in_code_spawns_as_soon_as_it_is_added() -> void:
	var mob := Node2D.new()
	mob.add_to_group("mob", true)
	save_scene(mob, "res://mob.tscn")
	var source := 'var spawn = Prefab.Instantiate("res://mob.tscn")\nOn.Awake(spawn); On.Destroyed(spawn)'
	for order: String in ["free add current spawner", "free add spawner current", "add current free spawner"]:
		var next := Node2D.new()
		for step in order.split(" "):
			if step == "spawner":
				next.add_child(make(source).get_parent())
			elif step == "add":
				root.add_child(next)
			elif step == "current":
				current_scene = next
			else:
				scene.free()
		scene = next
		await frames(2)
		var parents := get_nodes_in_group("mob").map(func(node: Node) -> Node: return node.get_parent())
		expect([order, parents], [order, [next]])
