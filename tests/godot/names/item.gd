class_name Item
extends Shape

enum Rarity { COMMON, RARE }

const SIZES: Array[int] = [1, 2]

static var made := 0

var price: int
var counts: Array[int] = [1]
var prices: Dictionary[String, int] = {}
var parts: Array[Item] = []
var path := PackedVector2Array([Vector2.ZERO])


func _init(first_price: int = 5) -> void:
	price = first_price
	made += 1


static func total(numbers: Array[int]) -> int:
	return numbers.reduce(func(sum: int, number: int) -> int: return sum + number, 0)


func describe() -> String:
	return var_to_str([counts, prices, parts.size(), path]).replace("\n", "")
