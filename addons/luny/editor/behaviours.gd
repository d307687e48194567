@tool
extends Node
## Makes Godot's commands for a node's script mean `luny_script` on a LunyBehaviour.
##
## In the editor `get_script` gives a behaviour's Luny script, unless a script of another language extends it.

## For each behaviour: the script of another language that extends it, or null, and its Luny script.
var _scripts: Dictionary[int, Array] = {}
## The behaviour whose `set_script` is under way.
var _changing: LunyBehaviour


func _ready() -> void:
	get_tree().node_added.connect(_on_node_added)


func _on_node_added(node: Node) -> void:
	if node is not LunyBehaviour:
		return
	if not node.script_changed.is_connected(_on_script_changed):
		node.script_changed.connect(_on_script_changed.bind(node))
		node.property_list_changed.connect(_remember.bind(node))
	_remember(node as LunyBehaviour)


func _remember(behaviour: LunyBehaviour) -> void:
	var script: Script = behaviour.get_script()
	if not script and behaviour.luny_script:
		_changing = behaviour
		set_deferred(&"_changing", null)
	elif behaviour != _changing:
		_scripts[behaviour.get_instance_id()] = [
			null if script is LunyScript else script, behaviour.luny_script
		]


func _on_script_changed(behaviour: LunyBehaviour) -> void:
	var script: Script = behaviour.get_script()
	var former: Array = _scripts.get(behaviour.get_instance_id(), [null, null])
	var is_command := EditorInterface.get_editor_undo_redo().is_committing_action()
	_changing = null
	if not script:
		# What was detached is the other script, if there was one. Assigning the Luny script shows it again.
		behaviour.luny_script = behaviour.luny_script if former[0] else null
	elif script is LunyScript:
		if former[0] and (script != former[1] or is_command):
			# Godot gives the other script its exported values back after this.
			behaviour.set_script(former[0])
		if is_command:
			_add_to_undo.call_deferred(behaviour, former[1])
	_remember(behaviour)


## Godot's action knows only of `script`.
func _add_to_undo(behaviour: LunyBehaviour, former: LunyScript) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	var title := (
		history.get_history_undo_redo(history.get_object_history_id(behaviour)).get_current_action_name()
	)
	history.create_action(title, UndoRedo.MERGE_ALL, behaviour)
	history.add_do_property(behaviour, &"luny_script", behaviour.luny_script)
	history.add_undo_property(behaviour, &"luny_script", former)
	history.commit_action(false)
