extends CharacterBody2D

const SPEED: float = 120.0
## As Godot's manual advises, the target is not set in every step.
const REPATH_STEPS: int = 30

@onready var agent: NavigationAgent2D = $Agent
@onready var quarry: Node2D = get_tree().get_first_node_in_group(&"quarry")
@onready var steps: int = get_index() % REPATH_STEPS


func _ready() -> void:
	agent.target_position = quarry.global_position


func _physics_process(_delta: float) -> void:
	steps += 1
	if steps % REPATH_STEPS == 0:
		agent.target_position = quarry.global_position
	if agent.is_navigation_finished():
		return
	velocity = global_position.direction_to(agent.get_next_path_position()) * SPEED
	move_and_slide()
