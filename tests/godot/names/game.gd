extends Node

enum Mode { MENU, PLAY }

const LIVES := 3

var score := 1
