extends Node2D
## Uses the class, the module and the blocks of the example crate.

@onready var chest: Chest = $Chest
@onready var shop: LunyBehaviour = $Shop


class Subclass:
	extends Chest

	func _on_awake() -> void:
		print("subclass has ", get_var("coins"))


func _ready() -> void:
	print("module: ", Luny.get_module_state("game.bank"))
	chest.emitted.connect(func(event: String, value: int) -> void: print(event, " ", value))
	await frames(2)
	chest.send("open")
	await frames(2)
	print("lid: ", chest.get_state("lid"))
	shop.send("buy")

	chest.send("knock", "loudly")
	chest.send("knock", 3)
	print("knocks: ", chest.get_var("knocks"))

	var copy := chest.duplicate() as Chest
	var fresh := Chest.new()
	print("coins: ", copy.get("vars/coins"), " ", fresh.get("vars/coins"))
	copy.free()
	fresh.free()
	add_child(Subclass.new())
	if ClassDB.class_exists("Broken"):
		add_child(ClassDB.instantiate("Broken") as Node)
	chest.destroyed.connect(print.bind("destroyed"))
	get_tree().quit()


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame
