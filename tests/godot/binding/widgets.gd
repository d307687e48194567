extends "case.gd"
## Names in a scene that keeps changing, and the focus in menus whose buttons are replaced.


func add(node: Node, node_name: String, parent: Node = scene) -> Node:
	node.name = node_name
	parent.add_child(node)
	return node


func test_a_binding_follows_its_name_to_another_node() -> void:
	var hud := add(Control.new(), "HUD")
	var first := add(Label.new(), "Score", hud)
	run('UI.Bind("Score", 7)')
	await frames(1)
	expect(first.text, "7")
	var ways: Array[Callable] = [
		func(label: Label) -> void: label.name = "Old",
		func(label: Label) -> void: label.get_parent().remove_child(label),
		func(label: Label) -> void: label.reparent(root),
		func(label: Label) -> void: label.queue_free(),
	]
	# An index of names is dropped when it has been idle for a while.
	for pause in [0, 40]:
		for way in ways:
			await frames(pause)
			way.call(first)
			var next := add(Label.new(), "Spare", add(Control.new(), "Box"))
			next.name = "Score"
			first.queue_free.call_deferred()
			await frames(1)
			expect(next.text, "7")
			first = next


func test_a_path_follows_a_rename_above_it() -> void:
	var hud := add(Control.new(), "HUD")
	add(Label.new(), "Score", hud)
	run('UI.Bind("HUD/Score", 7)')
	await frames(1)
	hud.name = "Old"
	var next := add(Label.new(), "Score", add(Control.new(), "HUD"))
	await frames(1)
	expect(next.text, "7")


func test_a_name_that_failed_works_once_it_is_mended() -> void:
	var game := run('On.Event("show").Do(UI.Text("Score", Event.Value))')
	game.send("show", "missing")
	var labels := [add(Label.new(), "Score"), add(Label.new(), "Score", add(Control.new(), "Box"))]
	run('UI.Text("Score", "ambiguous")')
	labels[0].name = "Other"
	game.send("show", "found")
	expect([labels[0].text, labels[1].text], ["", "found"])


func test_thousands_of_names_each_find_their_own_label() -> void:
	var script := script_of("UI.Bind(Self.Name, Self.Name)")
	for index in 4200:
		var behaviour := LunyBehaviour.new()
		behaviour.luny_script = script
		add(Label.new(), "L%d" % index).add_child(behaviour)
	await frames(2)
	expect(scene.get_children().all(func(label: Label) -> bool: return label.text == label.name), true)


func test_a_menu_focuses_its_first_live_button() -> void:
	save_scene(Button.new(), "res://choice.tscn")
	var rebuild := """ForEach(Get.Child("List").Children).Do(Loop.Item.Destroy()),
		For(2).Do(Prefab.Instantiate("Choice").Under(Get.Child("List")).Set("text", $"new {Loop.Counter}"))"""
	var in_update := 'On.Update(If(Var.Define("go", false)).Then(%s, Var["go"] = false))'
	for handler: String in ['On.Event("go").Do(%s)', in_update]:
		for actions: String in [rebuild + ', UI.Show("Menu")', 'UI.Show("Menu"), ' + rebuild]:
			for is_open in [false, true]:
				var menu := VBoxContainer.new()
				menu.name = "Menu"
				var old := add(Button.new(), "Old", add(VBoxContainer.new(), "List", menu))
				if not is_open:
					add(Button.new(), "Back", menu)
				menu.visible = is_open
				var game := run(handler % actions, menu)
				if is_open:
					old.grab_focus()
				game.send("go")
				game.set_var("go", true)
				await frames(2)
				var focused := root.gui_get_focus_owner()
				expect([handler, actions, focused.text if focused else ""], [handler, actions, "new 1"])
				menu.free()
