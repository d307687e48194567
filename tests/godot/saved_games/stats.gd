extends Resource

@export var gold: int = 5
@export var shape: Shape2D
