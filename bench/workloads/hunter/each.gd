extends Sprite2D

enum State { CHOOSE, BITE, PROWL }

const Hero := preload("other.gd")

@export var speed: float = 70.0
@export var damage: float = 8.0

var state := State.CHOOSE
var goal: Vector2
var time_left: float = 0.0


func _process(delta: float) -> void:
	if state == State.CHOOSE:
		choose(delta)
		return
	time_left -= delta
	if state == State.PROWL:
		prowl(delta)
	if time_left <= Game.TIME_TOLERANCE:
		state = State.CHOOSE


func choose(delta: float) -> void:
	var hero: Hero = Game.nearest(&"heroes", global_position)
	var distance := global_position.distance_to(hero.global_position)
	if distance < 30.0:
		hero.hurt(damage)
		time_left = 0.5
		state = State.BITE
	elif distance > 1100.0:
		position += global_position.direction_to(hero.global_position) * 1900.0
	else:
		goal = hero.position + BenchRandom.direction() * distance * 0.85
		state = State.PROWL
		prowl(delta)
		# The step can have brought the other hero nearer.
		hero = Game.nearest(&"heroes", global_position)
		time_left = clampf(global_position.distance_to(hero.global_position) / 300.0, 0.15, 1.5)


func prowl(delta: float) -> void:
	var place := global_position.move_toward(goal, speed * delta)
	global_position = place
	if place == goal:
		state = State.CHOOSE
