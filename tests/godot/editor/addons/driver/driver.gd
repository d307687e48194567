@tool
extends EditorPlugin


func _ready() -> void:
	if not OS.has_environment("LUNY_CASE"):
		return
	# An editor without the focus would run at ten frames a second.
	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("interface/editor/unfocused_low_processor_mode_sleep_usec", 7000)
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().create_timer(0.5).timeout
	for case_name: String in OS.get_environment("LUNY_CASE").split(","):
		var case: Node = load("res://cases/%s.gd" % case_name).new()
		add_child(case)
		for method: Dictionary in case.get_script().get_script_method_list():
			if method.name.begins_with("test_"):
				await case.call(method.name)
				print("ran ", method.name)
	get_tree().quit()
