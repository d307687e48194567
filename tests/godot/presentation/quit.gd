extends "res://stage.gd"


func _initialize() -> void:
	root.add_child(scene)
	act('On.Update(Debug.Log("frame"), App.Quit()); When.App.Quits(Debug.Log("quits"))')
