class_name ActionNames

const DASH: StringName = &"dash"
