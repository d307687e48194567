extends "res://stage.gd"


func run() -> void:
	scene.set_meta("names", PackedStringArray(["a", "b"]))
	scene.set_meta("table", {"gold": 3})
	act('var it = Self["metadata/names"]; Debug.Log(it.Count, it[1], it.Shuffled.Count)')
	act('ForEach(Self["metadata/names"]).Do(Debug.Log(Loop.Item))')
	act('var it = Self["metadata/table"]; Debug.Log(it["gold"], Random.Pick(it), it.Call("has", "x"))')
	act('Debug.Log(Self.Call("get_viewport_rect")["size"] == Screen.Size, Screen.Size.X > 0)')
	act('Debug.Log(Godot.Constant("Input.MOUSE_MODE_CAPTURED"))')
	act('Debug.Log(Godot["ProjectSettings"].Call("get_setting", "physics/2d/default_gravity"))')
	var differing := []
	var colours := act('On.Event("name").Do(Var["colour"] = Color(Event.Value))')
	for colour: String in [
		"aqua", "dark_slate_gray", "gray", "green", "maroon", "navy_blue", "purple", "transparent",
		"web_gray", "web_green", "web_maroon", "web_purple", "Light Goldenrod", "#f80", "12345678"
	]:
		colours.send("name", colour)
		if not Color(colour).is_equal_approx(colours.get_var("colour")):
			differing.append(colour)
	print(differing)
