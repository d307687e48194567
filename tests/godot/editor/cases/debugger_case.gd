@tool
extends "case.gd"
## What a user does in the Debugger.

var panel := part("ScriptEditorDebugger")
var tab: Control = panel.find_child("Luny", true, false)


func table(title: String, column: int = 0) -> Tree:
	var is_meant := func(tree: Tree) -> bool:
		return tree.columns > column and tree.get_column_title(column) == title
	return under(tab, "Tree").filter(is_meant)[0]


func rows(tree: Tree) -> Array[TreeItem]:
	var found: Array[TreeItem] = []
	var item := tree.get_root().get_next_in_tree() if tree.get_root() else null
	while item:
		found.append(item)
		item = item.get_next_in_tree()
	return found


## Waits for a row whose cells, joined by `|`, match the pattern.
func row(tree: Tree, pattern: String) -> TreeItem:
	var is_meant := func(item: TreeItem) -> bool:
		return "|".join(range(tree.columns).map(item.get_text)).match(pattern)
	await until(func() -> bool: return rows(tree).any(is_meant))
	return rows(tree).filter(is_meant)[0]


## Clicks into a cell, which switches a check box and starts editing a text.
func edit(item: TreeItem, column: int) -> void:
	item.select(column)
	item.get_tree().edit_selected(true)
	await frames()


## A double click on the name, and then typing.
func enter(item: TreeItem, text: String) -> void:
	item.select(0)
	item.get_tree().item_activated.emit()
	await frames()
	under(item.get_tree(), "LineEdit")[0].text_submitted.emit(text)


## Whether that many clicks with the mouse on a variable's value leave its text field open.
func opens_for_editing(item: TreeItem, clicks: int) -> bool:
	var tree := item.get_tree()
	tree.scroll_to_item(item)
	await frames()
	for index: int in clicks * 2:
		var event := InputEventMouseButton.new()
		event.position = tree.global_position + tree.get_item_area_rect(item, 1).get_center()
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = index % 2 == 0
		event.double_click = index == 2
		get_viewport().push_input(event)
		await frames(2)
	var popup: Window = under(tree, "LineEdit")[0].get_window()
	var is_open := popup.visible
	if is_open:
		under(tree, "LineEdit")[0].text_submitted.emit(item.get_text(1))
	same(tree.get_selected(), item)
	return is_open


func show_tab(control: Control) -> void:
	var node: Node = control
	while node is Control:
		node.show()
		node = node.get_parent()


## Waits until the button of Godot's Stack Trace tab can be pressed, and does.
func use(tooltip: String) -> void:
	var is_meant := func(button: Button) -> bool: return button.tooltip_text == tooltip
	var button: Button = under(panel, "Button").filter(is_meant)[0]
	await until(func() -> bool: return not button.disabled)
	button.pressed.emit()
