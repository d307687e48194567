@tool
extends EditorInspectorPlugin
## Adds Luny's buttons to the Inspector.

## Something that a script's warnings depend on may have changed.
signal reviewed

const Advice := preload("advice.gd")
const Language := preload("../language.gd")

var _language: Language
var _show_script: Callable
## The behaviours whose variables have been unfolded once. After that the folding is the user's.
var _unfolded: Dictionary[int, bool] = {}


func _init(language: Language, show_script: Callable) -> void:
	_language = language
	_show_script = show_script


func _can_handle(object: Object) -> bool:
	return object is LunyBehaviour or Language.script_of(object) != null


func _parse_begin(object: Object) -> void:
	if object is not LunyBehaviour:
		add_custom_control(_advice_on(object as Node))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is LunyBehaviour and property == "luny_script":
		add_property_editor(property, _advice_on(object as Node), true)
	return false


func _parse_end(object: Object) -> void:
	if object is LunyBehaviour and object.get_instance_id() not in _unfolded:
		_unfold_variables.call_deferred(object.get_instance_id())


func _advice_on(node: Node) -> Advice:
	var advice := Advice.new(node, _language, _show_script)
	reviewed.connect(advice.refresh)
	return advice


func _unfold_variables(behaviour_id: int) -> void:
	for field: EditorProperty in EditorInterface.get_inspector().find_children(
		"*", "EditorProperty", true, false
	):
		var section := field.get_parent().get_parent()
		if field.get_edited_property().begins_with("vars/") and section.has_method(&"unfold"):
			section.call(&"unfold")
			_unfolded[behaviour_id] = true
