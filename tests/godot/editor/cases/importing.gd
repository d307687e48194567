@tool
extends "case.gd"


func add_file(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	write(path, text)
	await scan()


## What "Move/Duplicate To..." in the FileSystem dock does.
func move(path: String, folder: String) -> void:
	var dock := EditorInterface.get_file_system_dock()
	dock.navigate_to_path(path)
	await frames()
	var is_files := func(tree: Tree) -> bool:
		return tree.get_selected() and str(tree.get_selected().get_metadata(0)) == path
	under(dock, "Tree").filter(is_files)[0].item_mouse_selected.emit(Vector2.ZERO, MOUSE_BUTTON_RIGHT)
	for menu: PopupMenu in under(dock, "PopupMenu"):
		for index: int in menu.item_count:
			if menu.visible and menu.get_item_text(index).begins_with("Move/Duplicate"):
				menu.hide()
				menu.id_pressed.emit(menu.get_item_id(index))
	var dialog: Window = under(dock, "EditorDirDialog")[0]
	dialog.hide()
	dialog.emit_signal("move_pressed", folder)
	await scan()


func test_a_mistake_in_an_import_is_shown_at_the_import() -> void:
	await add_file("res://lib/inner.luny", "\n\nfunc inner() { return nothing }")
	await add_file("res://lib/outer.luny", 'import "inner.luny"')
	await open("res://user.luny", 'extends Sprite2D\nimport "lib/outer.luny"\nOn.Ready { flip_h = true }')
	await until(func() -> bool: return "res://lib/inner.luny:3: " in problems())
	holds(problems(), "Line 2:")


func test_warnings_follow_the_import_and_name_a_wrong_host() -> void:
	await stage("res://wrong_host.tscn", Node2D.new(), load("res://user.luny"))
	holds(warnings(), "res://lib/inner.luny, line 3: ")
	await add_file("res://lib/inner.luny", "func inner() { return Later.new() }")
	await until(func() -> bool: return "Later" in warnings())
	await add_file("res://later.gd", "class_name Later")
	var wrong_host := 'Line 1: this script extends Sprite2D, so it cannot run on the Node2D "WrongHost"'
	await until(func() -> bool: return warnings() == wrong_host)


func test_moves_rewrite_imports_and_loads() -> void:
	await add_file("res://moved/mover.luny", 'import "../lib/outer.luny"\nlet later = load("res://later.gd")')
	await move("res://lib/inner.luny", "res://moved")
	same(read("res://lib/outer.luny"), 'import "res://moved/inner.luny"')
	await move("res://later.gd", "res://lib")
	await move("res://moved/mover.luny", "res://")
	same(read("res://mover.luny"), 'import "res://lib/outer.luny"\nlet later = load("res://lib/later.gd")')
	same(load("res://mover.luny").get_diagnostics().size(), 0)


func test_a_move_reaches_a_file_from_outside_and_an_open_tab() -> void:
	await add_file("res://far/part.luny", "func part() {}")
	await open("res://in_tab.luny", 'import "far/part.luny"\n')
	code.insert_text("// not saved", 1, 0)
	# Godot tells by a folder's time, in whole seconds, whether to look into it.
	OS.delay_msec(1100)
	write("res://pulled.luny", 'import "far/part.luny"')
	# This is how the editor finds a file when it regains the focus. It notes no dependencies.
	var files := EditorInterface.get_resource_filesystem()
	files.scan_sources()
	await until(func() -> bool: return files.get_file_type("res://pulled.luny") == "LunyScript")
	await move("res://far/part.luny", "res://lib")
	same(read("res://pulled.luny"), 'import "res://lib/part.luny"')
	same(code.text, 'import "res://lib/part.luny"\n// not saved')
	code.tag_saved_version()
