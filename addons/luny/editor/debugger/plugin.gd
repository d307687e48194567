@tool
extends EditorDebuggerPlugin
## Gives each running game a Luny tab, and carries the messages between them.

## Lines count from 1.
signal line_requested(path: String, line: int)

const Tab := preload("tab.gd")

## After Stack Trace and Errors. As the last tab it would be out of sight in all but a very wide window.
const PLACE := 2

var _tabs: Dictionary[int, Tab] = {}


func _has_capture(capture: String) -> bool:
	return capture == "luny"


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message == "luny:state":
		_tabs[session_id].show_state(data[0])
	return message == "luny:state"


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := Tab.new(session)
	_tabs[session_id] = tab
	tab.line_requested.connect(line_requested.emit)
	session.add_session_tab(tab)
	tab.get_parent().move_child(tab, PLACE)
	# Godot follows a click in the Errors tab only into a language of its own, but says where it points.
	var panel: Node = tab
	while panel and not panel.has_signal(&"error_selected"):
		panel = panel.get_parent()
	if panel:
		panel.connect(&"error_selected", line_requested.emit, CONNECT_DEFERRED)


## Brings a saved script to every running game.
func send_source(script: LunyScript) -> void:
	for session: EditorDebuggerSession in get_sessions():
		if session.is_active():
			session.send_message("luny:set_source", [script.resource_path, script.source])
