@tool
extends VBoxContainer
## The Debugger's Luny tab. While it is visible it asks the game for one page at a time.

signal line_requested(path: String, line: int)

const Details := preload("details.gd")
const Table := preload("table.gd")
const Timeline := preload("timeline.gd")
const Variables := preload("variables.gd")
const Widgets := preload("../widgets.gd")

const POLL_SECONDS := 0.2

var timeline: Timeline

var _session: EditorDebuggerSession
var _lists := TabContainer.new()
var _behaviours := Table.new({"On": 40, "Host": 0, "Script": 0})
var _scripts := Table.new({"Script": 0, "Count": 64, "ms/frame": 84})
var _modules := Table.new({"On": 40, "Module": 0, "State": 84})
var _globals := Variables.new("Global")
var _details := Details.new()
var _filter: LineEdit
var _count := Label.new()
var _page := 0
var _selected := 0
## One question at a time, so that a slow game is not buried in them.
var _is_waiting := false
var _is_game_recording := false


func _init(session: EditorDebuggerSession) -> void:
	name = "Luny"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_session = session
	var browser := VBoxContainer.new()
	var bar := HBoxContainer.new()
	browser.add_child(bar)
	browser.add_child(_behaviours)
	_filter = Widgets.field(bar, "Filter by path or script")
	Widgets.flat_button(bar, "<", _turn.bind(-1), "Previous page")
	bar.add_child(_count)
	Widgets.flat_button(bar, ">", _turn.bind(1), "Next page")
	var lists: Dictionary[String, Control] = {
		"Behaviours": browser, "Globals": _globals, "Scripts": _scripts, "Modules": _modules
	}
	for title: String in lists:
		lists[title].name = title
		_lists.add_child(lists[title])
	_lists.size_flags_horizontal = SIZE_EXPAND_FILL
	_lists.size_flags_stretch_ratio = 0.56
	timeline = Timeline.new(session, func() -> int: return _selected)
	timeline.selection_replaced.connect(func(id: int) -> void: _selected = id)
	add_child(timeline)
	var split := HSplitContainer.new()
	split.size_flags_vertical = SIZE_EXPAND_FILL
	split.add_child(_lists)
	split.add_child(_details)
	add_child(split)
	var poll := Timer.new()
	poll.wait_time = POLL_SECONDS
	poll.autostart = true
	poll.timeout.connect(_ask)
	add_child(poll)
	_connect_parts()


func show_state(state: Dictionary) -> void:
	_is_waiting = false
	_page = mini(_page, state.pages - 1)
	_count.text = "%d/%d of %d" % [state.page + 1, state.pages, state.matches]
	_show_behaviours(state.behaviours)
	_globals.show_variables("", state.globals)
	_show_scripts(state.scripts)
	_show_modules(state.modules)
	if state.selected.get("id", _selected) == _selected:
		_details.show_behaviour(state.selected)


func _connect_parts() -> void:
	_session.started.connect(_on_started)
	# A game that is stopped before it has started answers nothing.
	_session.continued.connect(func() -> void: _is_waiting = false)
	_filter.text_changed.connect(func(_text: String) -> void: _page = 0)
	_behaviours.cell_selected.connect(_on_behaviour_selected)
	_behaviours.item_edited.connect(_on_switched.bind(_behaviours, "luny:enable_behaviour"))
	_modules.item_edited.connect(_on_switched.bind(_modules, "luny:enable_module"))
	_details.variable_edited.connect(_on_variable_edited)
	_globals.variable_edited.connect(_on_global_edited)
	for part: Control in [_behaviours, _globals, _scripts, _details]:
		part.connect(&"line_requested", line_requested.emit)


func _ask() -> void:
	if not _session.is_active() or _is_waiting:
		return
	if is_visible_in_tree():
		_is_waiting = true
		_is_game_recording = true
		_send("luny:view", [_filter.text, _page, _selected])
	# A stop brings the Stack Trace tab to the front, and the records are still wanted then.
	elif _is_game_recording and not _session.is_breaked():
		_is_game_recording = false
		_send("luny:close", [])


func _send(message: String, data: Array) -> void:
	if _session.is_active():
		_session.send_message(message, data)


func _turn(pages: int) -> void:
	_page = maxi(_page + pages, 0)


func _on_started() -> void:
	_is_waiting = false
	_is_game_recording = false
	_selected = 0
	_page = 0
	_details.show_behaviour({})


func _on_behaviour_selected() -> void:
	_selected = _behaviours.get_selected().get_metadata(0)


func _on_switched(table: Table, message: String) -> void:
	_send(message, [table.get_edited().get_metadata(0), table.get_edited().is_checked(0)])


func _on_variable_edited(id: int, variable: String, value: Variant) -> void:
	_send("luny:set_variable", [id, variable, value])


func _on_global_edited(global: String, value: Variant) -> void:
	_send("luny:set_global", [global, value])


func _show_behaviours(behaviours: Array) -> void:
	_behaviours.begin()
	for behaviour: Dictionary in behaviours:
		var host: String = behaviour.host
		var file: String = ("Errors in %s" if behaviour.has_errors else "%s") % behaviour["script"].get_file()
		var item := _behaviours.row(str(behaviour.id), ["", host.get_file(), file])
		item.set_custom_color(2, Widgets.color(&"error_color" if behaviour.has_errors else &"font_color"))
		_behaviours.set_switch(item, behaviour.enabled)
		_behaviours.link(item, behaviour["script"], 0)
		item.set_metadata(0, behaviour.id)
		item.set_tooltip_text(1, host if behaviour.active else host + " (inactive)")
		item.set_tooltip_text(2, behaviour["script"])
		item.set_custom_color(1, Widgets.color(&"font_color" if behaviour.active else &"font_disabled_color"))
		# A rewind makes the selected behaviour's node, and so its row, anew.
		if _selected in [0, behaviour.id] and _behaviours.get_selected() != item:
			item.select(1)
	_behaviours.finish()


func _show_scripts(scripts: Array) -> void:
	scripts.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.milliseconds > b.milliseconds)
	_scripts.begin()
	for time: Dictionary in scripts:
		var path: String = time["script"]
		var item := _scripts.row(path, [path.get_file(), str(time.instances), "%.3f" % time.milliseconds])
		_scripts.link(item, path, 0)
		item.set_tooltip_text(0, path)
	_scripts.finish()


func _show_modules(modules: Array) -> void:
	_modules.begin()
	for module: Dictionary in modules:
		var item := _modules.row(module.id, ["", module.name, module.state])
		_modules.set_switch(item, module.state == "Enabled")
		item.set_metadata(0, module.id)
		item.set_tooltip_text(1, "%s %s\n%s" % [module.id, module.version, module.description])
	_modules.finish()
