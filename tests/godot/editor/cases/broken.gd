@tool
extends "debugger_case.gd"


func test_a_script_that_does_not_build_is_marked() -> void:
	write("res://game/broken.luny", '"unclosed')
	var head := '[gd_scene format=3]\n[ext_resource type="Script" path="res://game/broken.luny" id="1"]\n'
	write("res://game/broken.tscn", head + '[node name="Broken" type="Node"]\nscript = ExtResource("1")\n')
	EditorInterface.play_custom_scene("res://game/broken.tscn")
	show_tab(tab)
	await row(table("Host", 1), "|Broken|Errors in broken.luny")
	EditorInterface.stop_playing_scene()
