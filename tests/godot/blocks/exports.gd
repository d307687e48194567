extends "res://stage.gd"
## Both ways of attaching a script describe and store its exports alike.

const PROPERTIES: Dictionary = {
	coins = [TYPE_INT, PROPERTY_HINT_RANGE, "0,50,1"],
	wood = [TYPE_STRING, PROPERTY_HINT_ENUM, "oak,dark pine"],
	locks = [TYPE_INT, PROPERTY_HINT_ENUM, "1:1,2:2,4:4"],
	loot = [TYPE_DICTIONARY, PROPERTY_HINT_NONE, ""],
	icon = [TYPE_OBJECT, PROPERTY_HINT_RESOURCE_TYPE, "Texture2D"],
	twin = [TYPE_OBJECT, PROPERTY_HINT_NODE_TYPE, "Chest"],
	timer = [TYPE_OBJECT, PROPERTY_HINT_NODE_TYPE, "Timer"],
}


func play() -> void:
	var scene: PackedScene = load("res://chests.tscn")
	var own: Node = scene.instantiate()
	for pair: Array in [[own, ""], [own.get_node(^"Child"), "vars/"]]:
		var listed := {}
		for property: Dictionary in pair[0].get_property_list():
			listed[property.name] = [property.type, property.hint, property.hint_string]
		for name: String in PROPERTIES:
			check(pair[1] + name, listed.get(pair[1] + name), PROPERTIES[name])
		check("stored as a float", pair[0].get(pair[1] + "coins"), 9)
		check("first value", pair[0].get(pair[1] + "locks"), 1)
		pair[0].set(pair[1] + "coins", 12.7)
	var packed := PackedScene.new()
	packed.pack(own)
	ResourceSaver.save(packed, "user://saved.tscn")
	var text := FileAccess.get_file_as_string("user://saved.tscn")
	check("saved", [text.count("coins = 12\n"), text.count('"potion": 3\n')], [2, 2])
	check("untouched exports are not saved", "locks" in text, false)

	var other: Node = scene.instantiate()
	for chest: Node in [own, other]:
		root.add_child(chest)
		check("loot of its own", [chest.take(), chest.get_node(^"Child").take()], [2.0, 2.0])
	check("running", [own.coins, own.loot], [13, {"potion": 2}])
	var child: LunyBehaviour = own.get_node(^"Child")
	own.visits = 3.5
	for found: Variant in [own.visits, Luny.get_var(own, "visits"), child.get_var("visits") + 1]:
		check("a variable that is declared int", found, 3)
	for found: Variant in [own.worth(), Luny.call_function(own, "worth"), child.worth() + 13]:
		check("a result that is declared int", found, 39)
	check("a whole export", child.get_var("coins"), 13)
	await process_frame
