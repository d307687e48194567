@tool
extends HBoxContainer
## The Luny tab's timeline: records the game, shows it as it was, and lets it play on from there.

## A load has made the selected behaviour's node anew, with this id.
signal selection_replaced(id: int)

const Widgets := preload("../widgets.gd")

const SECONDS := 30.0

## Gives the id of the selected behaviour's node.
var _selected: Callable
var _session: EditorDebuggerSession
var _record := CheckButton.new()
var _slider := HSlider.new()
var _status := Label.new()
var _play: Button
var _numbers: PackedInt64Array = []
var _times: PackedFloat64Array = []
var _asked := 0
var _is_dragging := false


func _init(session: EditorDebuggerSession, selected: Callable) -> void:
	_selected = selected
	_session = session
	_record.text = "Rewind"
	_record.tooltip_text = "Records the last 30 seconds of the game."
	_record.button_pressed = EditorInterface.get_editor_settings().get_project_metadata("luny", "rewind", false)
	_record.toggled.connect(_on_record_toggled)
	add_child(_record)
	_slider.min_value = -SECONDS
	_slider.max_value = 0.0
	_slider.step = 0.25
	_slider.tick_count = 7
	_slider.ticks_on_borders = true
	_slider.scrollable = false
	_slider.size_flags_horizontal = SIZE_EXPAND_FILL
	_slider.size_flags_vertical = SIZE_SHRINK_CENTER
	_slider.value_changed.connect(_on_dragged)
	_slider.drag_started.connect(func() -> void: _is_dragging = true)
	_slider.drag_ended.connect(func(_has_changed: bool) -> void: _is_dragging = false)
	add_child(_slider)
	_status.custom_minimum_size.x = Widgets.scaled(170)
	add_child(_status)
	_play = Widgets.button(self, "Play from here", _on_play, "Goes on with the scripts as they are now.")
	session.started.connect(_on_started)
	session.stopped.connect(_clear)
	_clear()


func show_timeline(timeline: Dictionary) -> void:
	_numbers = timeline.numbers
	_times = timeline.times
	var shown := _numbers.find(timeline.shown)
	_slider.editable = not _numbers.is_empty()
	_play.disabled = shown < 0
	if shown >= 0:
		_status.text = "%.1f s ago" % (_times[-1] - _times[shown])
	elif _numbers.is_empty():
		_status.text = ""
	else:
		_status.text = "%d s in %s" % [_times[-1] - _times[0], String.humanize_size(timeline.bytes)]
	# An answer to an earlier step must not take the handle back.
	if not _is_dragging and (_asked == 0 or _asked <= timeline.shown):
		_slider.set_value_no_signal(_times[shown] - _times[-1] if shown >= 0 else 0.0)
	if timeline.selected != 0:
		selection_replaced.emit(timeline.selected)


func _clear() -> void:
	_asked = 0
	show_timeline({"numbers": [], "times": [], "bytes": 0, "shown": 0, "selected": 0})


func _send(message: String, data: Array) -> void:
	if _session.is_active():
		_session.send_message("luny_rewind:" + message, data)


func _on_started() -> void:
	if _record.button_pressed:
		_send("record", [true])


func _on_record_toggled(is_on: bool) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("luny", "rewind", is_on)
	_send("record", [is_on])
	_clear()


func _on_dragged(seconds: float) -> void:
	if _numbers.is_empty():
		return
	# The nearest moment on the side to which the handle goes, so that an arrow key always gets further.
	var time := _times[-1] + seconds
	var from := _numbers.find(_asked)
	var index := mini(_times.bsearch(time - 0.001), _times.size() - 1)
	if not _is_dragging and index > 0 and (from < 0 or time < _times[from]) and _times[index] > time + 0.001:
		index -= 1
	if _numbers[index] != _asked:
		_asked = _numbers[index]
		_send("show", [_asked, _selected.call()])


func _on_play() -> void:
	_asked = 0
	_send("play", [])
