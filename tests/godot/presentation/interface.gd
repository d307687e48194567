extends "res://stage.gd"


func run() -> void:
	await text()
	await menus()
	names()
	await frames(2)


func text() -> void:
	var rich := add("RichTextLabel", "Rich")
	rich.bbcode_enabled = true
	var plain := add("RichTextLabel", "Plain")
	var label := add("Label3D", "Sign")
	var bar := add("ProgressBar", "Bar")
	act('for i in 0..3 { UI.Text(["Rich", "Plain", "Sign"][i], "[b]x[/b] [lb]") }')
	print(rich.get_parsed_text(), " | ", plain.get_parsed_text(), " | ", label.text)
	act('UI.Bind("Bar", GVar["hp"]); GVar["hp"] = 40')
	await frames(2)
	paused = true
	print(bar.value)
	Luny.set_global("hp", 15)
	await frames(2)
	print(bar.value)
	paused = false


func menus() -> void:
	var pause := add("CanvasLayer", "Pause")
	pause.hide()
	add("Button", "Hidden", pause).hide()
	add("Button", "Disabled", pause).disabled = true
	add("Button", "Resume", add("VBoxContainer", "Box", pause)).pressed.connect(print.bind("pressed"))
	var options := add("Panel", "Options")
	options.hide()
	add("CheckBox", "Music", options)
	for line: String in ['Show("Pause")', 'Toggle("Options")', 'Show("Pause")', 'Toggle("Options")']:
		act("UI." + line)
		print(root.gui_get_focus_owner().name)
	for pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = "ui_accept"
		event.pressed = pressed
		Input.parse_input_event(event)
		await frames(2)
	act('UI.Hide("Pause")')
	print(pause.visible, " ", root.gui_get_focus_owner())


func names() -> void:
	var left := add("Label", "Score", add("Control", "Left"))
	act('UI.Text("Score", 1)')
	left.name = "Old"
	var right := add("Label", "Score", add("Control", "Right"))
	act('UI.Text("Score", 2)')
	add("Label", "Lives")
	var lives := add("Label", "Lives", right)
	act('UI.Text("Right/Score/Lives", 3)')
	print(left.text, right.text, lives.text)
	act('On.Update(UI.Text("Lives", 4))')
	act('On.Update(UI.Show("Scor"))')
	act('On.Update(UI.Text("Left", 5))')
	act('On.Update(UI.Text("Bar", "full"))')
