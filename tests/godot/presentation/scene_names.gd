extends "res://stage.gd"


func run() -> void:
	for file: String in ["big_rock", "cave/bat", "forest/bat"]:
		DirAccess.make_dir_recursive_absolute("res://" + file.get_base_dir())
		var node := Node2D.new()
		var packed := PackedScene.new()
		packed.pack(node)
		ResourceSaver.save(packed, "res://%s.tscn" % file)
		node.free()
	var spawner := act('On.Event("go").Do(Prefab.Instantiate(Event.Value).Into(Var["it"]))')
	for scene_name: Variant in ["BigRock", "cave/bat", "forest/bat.tscn", load("res://big_rock.tscn")]:
		spawner.send("go", scene_name)
		print(spawner.get_var("it").scene_file_path)
	act('On.Update(Prefab.Instantiate("bat"))')
	await frames(3)
