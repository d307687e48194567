@tool
extends Node
## Mends what Godot's text field does in GDScript's way whatever the language.

const Drops := preload("drops.gd")

const ADAPTED := &"_adapted_for_luny"
const SILENCE := "// luny: ignore "


func _ready() -> void:
	EditorInterface.get_script_editor().editor_script_changed.connect(_adapt.unbind(1))


func _adapt() -> void:
	var screen := EditorInterface.get_script_editor()
	var script := screen.get_current_script() as LunyScript
	var editor := screen.get_current_editor()
	if not script or not editor:
		return
	var code := editor.get_base_editor() as CodeEdit
	Drops.install(code, script)
	if not code.has_meta(ADAPTED):
		code.set_meta(ADAPTED, true)
		code.symbol_hovered.connect(_retitle_tooltip.bind(code), CONNECT_DEFERRED)
		for panel: Node in editor.find_children("*", "RichTextLabel", true, false):
			(panel as RichTextLabel).meta_clicked.connect(_on_link_clicked.bind(code), CONNECT_DEFERRED)


## Godot shows a language's own help only under the heading of a local name.
func _retitle_tooltip(symbol: String, _line: int, _column: int, code: CodeEdit) -> void:
	for node: Node in code.find_children("*", "RichTextLabel", true, false):
		var title := node as RichTextLabel
		if (
			title.get_parsed_text().get_slice(symbol, 0).strip_edges()
			in [tr("Local Constant"), tr("Local Variable")]
		):
			title.clear()
			title.push_bold()
			title.add_text(symbol)


## [Ignore] beside a warning has just written GDScript's annotation above its line. Luny's is a comment.
func _on_link_clicked(link: Variant, code: CodeEdit) -> void:
	if link is not Dictionary or "code" not in link:
		return
	var line: int = link.line - 1
	var indentation := code.get_line(line).get_slice("@", 0)
	if not code.get_line(line).strip_edges().begins_with("@warning_ignore("):
		return
	code.undo()
	var above := code.get_line(line - 1) if line > 0 else ""
	if above.strip_edges().begins_with(SILENCE):
		code.set_line(line - 1, above.replace(SILENCE, "%s%s, " % [SILENCE, link.code]))
	else:
		code.insert_line_at(line, indentation + SILENCE + link.code)
