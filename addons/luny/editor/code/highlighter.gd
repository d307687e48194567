@tool
extends SyntaxHighlighter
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
]

var _language: Language
var _lines: Array[PackedInt32Array] = []


func _init(language: Language) -> void:
	_language = language


## A comment can reach over lines, so the whole text is read again when a line is next drawn.
func forget_text() -> void:
	_lines = []


func _get_line_syntax_highlighting(line: int) -> Dictionary:
	if _lines.is_empty():
		_lines = _language.highlight(get_text_edit().text)
	var runs := _lines[line] if line < _lines.size() else PackedInt32Array()
	var colors := {}
	for index: int in range(0, runs.size(), 3):
		colors[runs[index]] = {"color": Widgets.code_color(COLORS[runs[index + 2]])}
	return colors
