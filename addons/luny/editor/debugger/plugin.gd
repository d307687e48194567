@tool
extends EditorDebuggerPlugin
## Gives each running game a Luny tab, and carries the messages between them.

## Lines count from 1.
signal line_requested(path: String, line: int)

const Tab := preload("tab.gd")

## After Stack Trace and Errors. As the last tab it would be out of sight in all but a very wide window.
const PLACE := 2

var _tabs: Dictionary[int, Tab] = {}
var _is_refresh_due := false


func _has_capture(capture: String) -> bool:
	return capture in ["luny", "luny_rewind"]


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message == "luny:state":
		_tabs[session_id].show_state(data[0])
	elif message == "luny_rewind:timeline":
		_tabs[session_id].timeline.show_timeline(data[0])
	return message in ["luny:state", "luny_rewind:timeline"]


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := Tab.new(session)
	_tabs[session_id] = tab
	tab.line_requested.connect(line_requested.emit)
	session.add_session_tab(tab)
	tab.get_parent().move_child(tab, PLACE)
	session.started.connect(_refresh, CONNECT_DEFERRED)
	session.breaked.connect(_refresh.unbind(1))
	# A plugin is told only of the breakpoints that are changed in the Debugger's own list.
	var panel: Node = tab
	while panel and not panel.has_signal(&"breakpoint_toggled"):
		panel = panel.get_parent()
	if panel and not panel.is_connected(&"breakpoint_toggled", _on_breakpoint_toggled):
		panel.connect(&"breakpoint_toggled", _on_breakpoint_toggled)


## Brings a saved script to every running game.
func send_source(script: LunyScript) -> void:
	_send("luny:set_source", [script.resource_path, script.source])


## Clearing all breakpoints takes only one message.
func _on_breakpoint_toggled(_path: String, _line: int, _is_on: bool) -> void:
	if not _is_refresh_due:
		_is_refresh_due = true
		_refresh.call_deferred()


## Godot tells a game's languages neither of a new breakpoint nor of a stop in another language.
func _refresh() -> void:
	_is_refresh_due = false
	_send("luny:refresh", [])


func _send(message: String, data: Array) -> void:
	for session: EditorDebuggerSession in get_sessions():
		if session.is_active():
			session.send_message(message, data)
