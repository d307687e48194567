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


func record(event: String, _value: Variant = null) -> void:
	if event not in NEXT[state]:
		push_error("%s came in the state %s" % [event, state])
	state = NEXT[state].get(event, state)
	awoken += int(event == "awake")
	living += int(event == "awake") - int(event == "destroyed")


func is_active() -> bool:
	return state in ["readying", "active"]
