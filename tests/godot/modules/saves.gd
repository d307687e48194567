class_name Saves
extends Talker
