@tool
extends CodeEdit
## A text field that knows Luny: colours, mistakes, completion and help.

## The text has come to rest, and `problems` is up to date.
signal checked
signal help_changed(help: Dictionary)

const Highlighter := preload("highlighter.gd")
const Language := preload("../language.gd")
const Widgets := preload("../widgets.gd")

const REST_SECONDS := 0.3
const COMMENT := "//"
## Each kind of completion: CodeEdit's kind, and an icon.
const KINDS: Dictionary[String, Array] = {
	"Keyword": [KIND_PLAIN_TEXT, &"CodeHighlighter"],
	"Namespace": [KIND_CLASS, &"Object"],
	"Call": [KIND_FUNCTION, &"MemberMethod"],
	"Member": [KIND_MEMBER, &"MemberProperty"],
	"Variable": [KIND_VARIABLE, &"Variant"],
	"Text": [KIND_CONSTANT, &"String"],
}
## Properties that follow the settings of Godot's own script editor.
const SETTINGS: Dictionary[StringName, String] = {
	&"auto_brace_completion_enabled": "completion/auto_brace_complete",
	&"caret_blink": "appearance/caret/caret_blink",
	&"draw_tabs": "appearance/whitespace/draw_tabs",
	&"highlight_all_occurrences": "appearance/caret/highlight_all_occurrences",
	&"highlight_current_line": "appearance/caret/highlight_current_line",
	&"indent_size": "behavior/indent/size",
	&"indent_use_spaces": "behavior/indent/type",
	&"scroll_smooth": "behavior/navigation/smooth_scrolling",
}

var problems: Array[Dictionary] = []

var _language: Language
var _highlighter: Highlighter
var _rest := Timer.new()
var _is_typing := false
## The characters before the caret that a completion replaces.
var _typed := ""
## The line up to the caret, as it was when the completions were found.
var _completed := ""


func _init(language: Language) -> void:
	_language = language
	_highlighter = Highlighter.new(language)
	syntax_highlighter = _highlighter
	gutters_draw_line_numbers = true
	auto_brace_completion_highlight_matching = true
	indent_automatic = true
	indent_automatic_prefixes = ["(", "[", "{"]
	code_completion_enabled = true
	deselect_on_focus_loss_enabled = false
	add_comment_delimiter(COMMENT, "", true)
	add_comment_delimiter("#", "", true)
	add_comment_delimiter("/*", "*/")
	set_tooltip_request_func(_describe_hovered)
	_rest.one_shot = true
	_rest.wait_time = REST_SECONDS
	add_child(_rest)
	_rest.timeout.connect(check)
	lines_edited_from.connect(_highlighter.forget_text.unbind(2))
	text_changed.connect(_on_text_changed)
	caret_changed.connect(_show_help)
	focus_entered.connect(language.forget_project)
	EditorInterface.get_editor_settings().settings_changed.connect(_follow_settings)
	_follow_settings()


func _gui_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key and key.pressed:
		# Several keys can come in one frame, before `text_changed` does.
		_renew_completions()
		_is_typing = key.unicode > KEY_SPACE
		# The arrow keys move through the completions, which has no signal.
		_show_help.call_deferred()


func _draw() -> void:
	var last_line := -1
	for problem: Dictionary in problems:
		var line: int = problem.line
		if line >= get_first_visible_line() and line <= get_last_full_visible_line():
			_draw_problem(problem, line != last_line)
			last_line = line


func _request_code_completion(force: bool) -> void:
	var found := _language.complete(text, get_caret_line(), get_caret_column())
	_typed = found.typed
	_completed = _before_caret()
	var is_invited := not _typed.is_empty() or _completed.right(1) in [".", '"', "'"]
	for item: Dictionary in _ranked(found.items) if force or is_invited else []:
		var kind: Array = KINDS[item.kind]
		var color := Widgets.code_color("text_color")
		add_code_completion_option(kind[0], item.label, item.insert, color, Widgets.icon(kind[1]), item)
	update_code_completion_options(force)
	_show_help()


# CodeEdit's own filter and insertion follow GDScript's rules for names and quotes.
func _filter_code_completion_candidates(candidates: Array[Dictionary]) -> Array[Dictionary]:
	return candidates


func _confirm_code_completion(_replace: bool) -> void:
	if _completed != _before_caret():
		cancel_code_completion()
		return
	var insert: String = get_code_completion_option(get_code_completion_selected_index()).insert_text
	var line := get_caret_line()
	var column := get_caret_column()
	var is_call := insert.ends_with("(")
	cancel_code_completion()
	begin_complex_operation()
	remove_secondary_carets()
	select(line, column - _typed.length(), line, column)
	if is_call and get_line(line).substr(column, 1) == "(":
		insert_text_at_caret(insert.trim_suffix("("))
	elif is_call and auto_brace_completion_enabled:
		insert_text_at_caret(insert + ")")
		set_caret_column(get_caret_column() - 1)
	else:
		insert_text_at_caret(insert)
	end_complex_operation()
	_is_typing = false


## Builds the text and marks its mistakes.
func check() -> void:
	_rest.stop()
	problems = _language.diagnose(text)
	for line: int in get_line_count():
		set_line_background_color(line, Color.TRANSPARENT)
	for problem: Dictionary in problems:
		if problem.line < get_line_count() and get_line_background_color(problem.line).a == 0:
			set_line_background_color(problem.line, Color(color_of(problem), 0.1))
	queue_redraw()
	checked.emit()


## Line and column count from 0.
func go_to(line: int, column: int = 0) -> void:
	remove_secondary_carets()
	deselect()
	set_caret_line(line)
	set_caret_column(column)
	center_viewport_to_caret.call_deferred()
	grab_focus()


## Replaces the whole text in one step that can be undone.
func replace_text(new_text: String) -> void:
	var line := get_caret_line()
	var scroll := scroll_vertical
	text = new_text
	set_caret_line(line)
	scroll_vertical = scroll
	check()


func toggle_comment() -> void:
	var lines: Array[int] = []
	for span: Vector2i in get_line_ranges_from_carets():
		lines.append_array(range(span.x, span.y + 1))
	var is_comment := func(line: int) -> bool: return get_line(line).strip_edges().begins_with(COMMENT)
	var removes := lines.all(is_comment)
	begin_complex_operation()
	for line: int in lines:
		var start := get_first_non_whitespace_column(line)
		if removes:
			var has_space := get_line(line).substr(start).begins_with(COMMENT + " ")
			remove_text(line, start, line, start + COMMENT.length() + int(has_space))
		else:
			insert_text(COMMENT + " ", line, start)
	end_complex_operation()


static func color_of(problem: Dictionary) -> Color:
	return Widgets.color(&"error_color" if problem.is_error else &"warning_color")


## Those that start with what was typed, then those that hold it. None once the only one is typed out.
func _ranked(items: Array) -> Array:
	var starts := func(item: Dictionary) -> bool: return item.label.to_lower().begins_with(_typed.to_lower())
	var holds := func(item: Dictionary) -> bool: return item.label.findn(_typed) > 0 and not starts.call(item)
	var is_exact := func(item: Dictionary) -> bool: return item.label == _typed
	var is_other := func(item: Dictionary) -> bool: return item.label != _typed
	var others := (items.filter(starts) + items.filter(holds)).filter(is_other)
	return [] if others.is_empty() else items.filter(is_exact) + others


func _on_text_changed() -> void:
	if is_inside_tree():
		_rest.start()
	if _is_typing:
		_is_typing = false
		request_code_completion()
	_renew_completions()


func _renew_completions() -> void:
	if get_code_completion_selected_index() >= 0 and _completed != _before_caret():
		cancel_code_completion()
		request_code_completion()


func _before_caret() -> String:
	return get_line(get_caret_line()).left(get_caret_column())


func _show_help() -> void:
	var index := get_code_completion_selected_index()
	if index >= 0:
		help_changed.emit(get_code_completion_option(index).default_value)
	else:
		help_changed.emit(_language.help(text, get_caret_line(), get_caret_column()))


func _describe_hovered(_word: String) -> String:
	var place := get_line_column_at_pos(get_local_mouse_pos())
	var help := _language.help(text, place.y, place.x)
	return "" if help.is_empty() else "%s\n%s" % [help.signature, help.doc]


## Underlines it, and for a line's first writes the message behind the line.
func _draw_problem(problem: Dictionary, has_message: bool) -> void:
	var line: int = problem.line
	# Until the text rests, the marks are those of the text before.
	if not _rest.is_stopped() or line >= get_line_count():
		return
	var length := get_line(line).length()
	var from := _point_at(line, mini(problem.column, length))
	var to := _point_at(line, mini(problem.column + maxi(problem.length, 1), length))
	var end := _point_at(line, length)
	if from.x >= 0 and to.x >= 0:
		draw_line(from, to.max(from + Vector2(Widgets.scaled(6), 0)), color_of(problem), Widgets.scaled(1))
	if has_message and end.x >= 0 and get_code_completion_selected_index() < 0:
		var font := get_theme_font(&"font")
		var font_size := get_theme_font_size(&"font_size")
		var at := end + Vector2(font_size * 2, -font.get_descent(font_size))
		var message: String = problem.message.get_slice("\n", 0)
		draw_string(font, at, message, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color_of(problem))


## The foot of the caret at that place. Negative if it is out of view.
func _point_at(line: int, column: int) -> Vector2:
	# The rectangle is that of the character before the column, or of the first.
	var box := get_rect_at_line_column(line, column)
	return Vector2(box.end.x if column > 0 else box.position.x, box.end.y - Widgets.scaled(3))


func _follow_settings() -> void:
	for property: StringName in SETTINGS:
		set(property, EditorInterface.get_editor_settings().get_setting("text_editor/" + SETTINGS[property]))
	_highlighter.clear_highlighting_cache()
