extends SceneTree
## Compiles every GDScript file in the project and prints its path.


func _initialize() -> void:
	load_scripts("res://")
	quit()


func load_scripts(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			print(folder.path_join(file))
			load(folder.path_join(file))
	for subfolder: String in DirAccess.get_directories_at(folder):
		load_scripts(folder.path_join(subfolder))
