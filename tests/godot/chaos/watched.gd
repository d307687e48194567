extends LunyBehaviour
## Checks the lifecycle twice over: as the script's handlers report it, and as the virtuals do.

const Life := preload("life.gd")

var handlers := Life.new(self, "handlers")
var virtuals := Life.new(self, "virtuals")


func _init() -> void:
	emitted.connect(handlers.record)
	tree_entered.connect(handlers.begin, CONNECT_ONE_SHOT)
	tree_entered.connect(virtuals.begin, CONNECT_ONE_SHOT)


func _on_awake() -> void:
	virtuals.record("awake")


func _on_enabled() -> void:
	virtuals.record("enabled")


func _on_ready() -> void:
	virtuals.record("ready")


func _on_update(_delta: float) -> void:
	virtuals.record("step")


func _on_disabled() -> void:
	virtuals.record("disabled")


func _on_destroyed() -> void:
	virtuals.record("destroyed")
