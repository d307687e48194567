extends LunyBehaviour

@export var rank := 1
