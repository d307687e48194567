extends RefCounted
## Checks that the events of one behaviour come in an order that the lifecycle allows.

## For each state, the events that may come next and the states they lead to.
const NEXT := {
	"new": {"awake": "unready"},
	"unready": {"enabled": "readying", "destroyed": "ended"},
	"readying": {"ready": "active", "disabled": "unready"},
	"active": {"step": "active", "disabled": "inactive"},
	"inactive": {"enabled": "active", "destroyed": "ended"},
	"ended": {},
}

## How many have awoken, and how many of those have not been destroyed.
static var awoken := 0
static var living := 0

var state := "new"
## Whether a load has made it and it has had no event since.
var is_loaded := false
var node: Node
var key: String


## The state is also kept in the node's metadata under `meta_key`, so that a saved game holds it.
func _init(watched: Node, meta_key: String) -> void:
	node = watched
	key = meta_key


## A loaded behaviour goes on from where the saved one was. A copy starts afresh.
func begin() -> void:
	is_loaded = Luny.is_loading_game()
	state = node.get_meta(key, "new") if is_loaded else "new"
	state = "new" if state == "ended" else state
	node.set_meta(key, state)
	living += int(state != "new")


func record(event: String, _value: Variant = null) -> void:
	if event not in NEXT[state]:
		push_error("%s came in the state %s" % [event, state])
	state = NEXT[state].get(event, state)
	is_loaded = false
	if is_instance_valid(node):
		node.set_meta(key, state)
	awoken += int(event == "awake")
	living += int(event == "awake") - int(event == "destroyed")


## One that is being loaded hears nothing yet, while those that the load removes still have their handlers.
func is_active() -> bool:
	return state in ["readying", "active"] and not (is_loaded and Luny.is_loading_game())
