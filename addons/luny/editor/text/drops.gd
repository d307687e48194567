@tool
extends RefCounted
## Writes what is dragged into a script's text. Godot's own handler writes GDScript, whatever the language.

const Language := preload("../language.gd")

const KINDS: PackedStringArray = ["nodes", "files", "files_and_dirs", "resource", "obj_property"]
const KEYWORDS: PackedStringArray = ["var", "for", "in", "true", "false", "null", "and", "or", "not"]


static func install(code: CodeEdit, script: LunyScript) -> void:
	code.set_drag_forwarding(Callable(), _can_drop.bind(code), _drop.bind(code, script))


static func _can_drop(_at: Vector2, data: Variant, code: CodeEdit) -> bool:
	return code.editable and data is Dictionary and (data as Dictionary).get("type") in KINDS


static func _drop(at: Vector2, dropped: Variant, code: CodeEdit, script: LunyScript) -> void:
	# The field itself takes dragged text.
	if not _can_drop(at, dropped, code):
		return
	var data: Dictionary = dropped
	var place := Vector2i(code.get_caret_column(), code.get_caret_line())
	if at.is_finite():
		place = code.get_line_column_at_pos(at)
	var holders := Language.holders().filter(
		func(node: Node) -> bool: return Language.script_of(node) == script
	)
	var declares := Input.is_key_pressed(KEY_META if OS.has_feature("macos") else KEY_CTRL)
	var exports := Input.is_key_pressed(KEY_ALT) and not declares
	var parts := PackedStringArray()
	var exported: Dictionary[String, Object] = {}
	for item: Variant in _items(data):
		var title := _name_for(item, code.text + "\n".join(parts))
		if exports and (item is Node or ResourceLoader.exists(item)):
			exported[title] = item if item is Node else load(item)
			var slot := "Scene" if exported[title] is PackedScene else exported[title].get_class()
			parts.append('var %s = Var.Export("%s", %s)' % [title, title, slot])
		elif item is Node:
			var node := _reach(item, _host(holders))
			parts.append("let %s = %s" % [title, node] if declares else node)
		elif declares and str(item).get_extension() == "luny":
			parts.append("import " + _quoted(item))
		elif declares and ResourceLoader.exists(item):
			parts.append("let %s = load(%s)" % [title, _quoted(item)])
		else:
			parts.append(_quoted(item))
	if parts:
		_insert(code, place, parts, (declares or exports) and not parts[0].begins_with('"'))
	if exported:
		script.set_source(code.text)
		_assign(holders, exported)


## Nodes, paths or the name of a property.
static func _items(data: Dictionary) -> Array:
	match data.type:
		"nodes":
			var paths: Array = data.nodes
			var nodes := paths.map(EditorInterface.get_base_control().get_node_or_null)
			return nodes.filter(is_instance_valid)
		"resource":
			var resource: Resource = data.resource
			return [] if resource.is_built_in() else [resource.resource_path]
		"obj_property":
			return [str(data.property)]
	return Array(data.files)


static func _host(holders: Array[Node]) -> Node:
	var root := EditorInterface.get_edited_scene_root()
	if holders.is_empty():
		return root
	return holders[0].get_parent() if holders[0] is LunyBehaviour else holders[0]


## `$"a b"` would be a string, so only plain names follow `$` and `%`.
static func _reach(node: Node, host: Node) -> String:
	if node == host:
		return "Self"
	var is_unique := node.unique_name_in_owner and (node.owner == host or node.owner == host.owner)
	var path := "%" + node.name if is_unique else str(host.get_path_to(node))
	for part: String in path.trim_prefix("%").split("/"):
		if not part.is_valid_ascii_identifier() or part in KEYWORDS:
			return "Get.Node(%s)" % _quoted(path)
	return path if is_unique else "$" + path


## A name that `source` does not declare yet.
static func _name_for(item: Variant, source: String) -> String:
	var words: String = item.name if item is Node else str(item).get_file().get_basename()
	var stem := RegEx.create_from_string("[^a-z0-9]+").sub(words.to_snake_case(), "_", true).lstrip("_")
	if not stem.is_valid_ascii_identifier() or stem in KEYWORDS:
		stem = "item_" + stem
	var title := stem
	var number := 1
	while RegEx.create_from_string(r"\b(let|var|func|task)\s+%s\b" % title).search(source):
		number += 1
		title = "%s_%d" % [stem, number]
	return title


static func _quoted(text: String) -> String:
	return '"%s"' % text.replace("\\", "\\\\").replace('"', '\\"')


## One step to undo. A declaration gets a line of its own.
static func _insert(code: CodeEdit, place: Vector2i, parts: PackedStringArray, are_lines: bool) -> void:
	var selection := code.get_selection_at_line_column(place.y, place.x)
	code.begin_complex_operation()
	if selection >= 0:
		place = Vector2i(code.get_selection_from_column(selection), code.get_selection_from_line(selection))
		code.delete_selection(selection)
	code.remove_secondary_carets()
	code.deselect()
	var line := code.get_line(place.y)
	var text := ", ".join(parts)
	if are_lines:
		var line_break := "\n" + line.left(code.get_first_non_whitespace_column(place.y))
		text = ("" if line.strip_edges().is_empty() else line_break) + line_break.join(parts)
		place.x = line.length()
	code.set_caret_line(place.y)
	code.set_caret_column(place.x)
	code.insert_text_at_caret(text)
	code.end_complex_operation()
	code.grab_focus()


## Fills the new slots of the nodes that have the script.
static func _assign(holders: Array[Node], exported: Dictionary[String, Object]) -> void:
	if holders.is_empty():
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Fill exported variables", UndoRedo.MERGE_DISABLE, holders[0])
	for holder: Node in holders:
		for title: String in exported:
			var is_plain := (
				holder is not LunyBehaviour
				and ClassDB.class_get_property_getter(holder.get_class(), title).is_empty()
			)
			var property := title if is_plain else "vars/" + title
			history.add_do_property(holder, property, exported[title])
			history.add_undo_property(holder, property, null)
	history.commit_action()
