@tool
extends EditorSyntaxHighlighter
## Colours a script with the editor's text theme.

const Language := preload("../language.gd")
const Widgets := preload("../widgets.gd")

## The theme's colour for each of the lexer's styles, in their order.
const COLORS: PackedStringArray = [
	"keyword_color",
	"engine_type_color",
	"function_color",
	"text_color",
	"number_color",
	"string_color",
	"comment_color",
	"symbol_color",
	"gdscript/node_reference_color",
]

var language: Language

var _lines: Array[PackedInt32Array] = []


func _get_name() -> String:
	return "Luny"


func _get_supported_languages() -> PackedStringArray:
	return ["Luny"]


func _create() -> EditorSyntaxHighlighter:
	var copy: EditorSyntaxHighlighter = (get_script() as GDScript).new()
	copy.set(&"language", language)
	return copy


func _update_cache() -> void:
	_lines = []
	if not get_text_edit().lines_edited_from.is_connected(_forget_text):
		get_text_edit().lines_edited_from.connect(_forget_text)


func _get_line_syntax_highlighting(line: int) -> Dictionary:
	if _lines.is_empty():
		_lines = language.highlight(get_text_edit().text)
	var runs := _lines[line] if line < _lines.size() else PackedInt32Array()
	var colors := {}
	for index: int in range(0, runs.size(), 3):
		colors[runs[index]] = {"color": Widgets.code_color(COLORS[runs[index + 2]])}
	return colors


## A comment can reach over lines, so the whole text is read again when a line is next drawn.
func _forget_text(_from: int, _to: int) -> void:
	_lines = []
