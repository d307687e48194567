@abstract
class_name Shape
extends RefCounted

const CORNERS := 4
