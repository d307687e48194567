//! Values of each type, written so that both languages read them.

/// Two values of a type. Where both are whole, the second divides the first.
fn pair(type_name: &str) -> [&'static str; 2] {
    match type_name {
        "Nil" => ["null"; 2],
        "bool" => ["true", "false"],
        "int" => ["6", "2"],
        "float" | "Variant" => ["0.75", "0.5"],
        "String" => ["\"ab/cd.e\"", "\"b\""],
        "StringName" => ["StringName(\"ab/cd.e\")", "StringName(\"b\")"],
        "NodePath" => ["NodePath(\"a/b/c:x:y:z\")", "NodePath(\"b\")"],
        "Vector2" => ["Vector2(0.6, 0.8)", "Vector2(-0.8, 0.6)"],
        "Vector2i" => ["Vector2i(6, 12)", "Vector2i(2, 3)"],
        "Vector3" => ["Vector3(0.48, 0.64, 0.6)", "Vector3(0.6, -0.48, 0.64)"],
        "Vector3i" => ["Vector3i(6, 12, 4)", "Vector3i(2, 3, 1)"],
        "Vector4" => ["Vector4(0.5, 1.5, 2.5, 3.5)", "Vector4(2.5, 1.25, 0.5, 4.5)"],
        "Vector4i" => ["Vector4i(6, 12, 4, 8)", "Vector4i(2, 3, 1, 4)"],
        "Rect2" => ["Rect2(0, 0.5, 4, 3)", "Rect2(1, 1, 5, 1.5)"],
        "Rect2i" => ["Rect2i(0, 1, 4, 3)", "Rect2i(1, 1, 5, 2)"],
        "Transform2D" => ["Transform2D(0.5, Vector2(1, 2))", "Transform2D(1.5, Vector2(3, 1))"],
        "Plane" => ["Plane(0, 1, 0, 2)", "Plane(1, 0, 0, 0.5)"],
        "Quaternion" => ["Quaternion(0.6, 0, 0, 0.8)", "Quaternion(0, 0.8, 0, 0.6)"],
        "AABB" => ["AABB(Vector3(0, 0, 0), Vector3(1, 2, 3))", "AABB(Vector3(0.5, 1, 1), Vector3(2, 2, 1))"],
        "Basis" => ["Basis(Vector3(0, 1, 0), 0.5)", "Basis(Vector3(1, 0, 0), 1.5)"],
        "Transform3D" => ["Transform3D(Basis(Vector3(0, 1, 0), 0.5), Vector3(1, 2, 3))", "Transform3D()"],
        "Projection" => ["Projection.create_perspective(60, 1.5, 0.5, 50)", "Projection()"],
        "Color" => ["Color(0.25, 0.5, 0.75, 1)", "Color(0.5, 0.25, 0.125, 0.5)"],
        "RID" => ["rid_from_int64(7)", "RID()"],
        "Object" => ["host"; 2],
        "Callable" => ["Callable(host, \"echo\")"; 2],
        "Signal" => ["Signal(host, \"rang\")"; 2],
        "Dictionary" => ["Dictionary({\"b\": 0.5, 0.5: \"c\"})", "Dictionary({\"a\": 1.5})"],
        "map" => ["{\"b\": 0.5, 0.5: \"c\"}"; 2],
        "Array" => ["Array([2.5, 0.5, 1.5, 3.5])", "Array([0.5])"],
        "list" => ["[2.5, 0.5, 1.5, 3.5]"; 2],
        "PackedByteArray" => {
            ["\"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUV\".to_ascii_buffer()", "PackedByteArray([2])"]
        }
        "PackedInt32Array" => ["PackedInt32Array([4, 2, 6])", "PackedInt32Array([6])"],
        "PackedInt64Array" => ["PackedInt64Array([4, 2, 6])", "PackedInt64Array([6])"],
        "PackedFloat32Array" => ["PackedFloat32Array([2.5, 0.5, 1.5])", "PackedFloat32Array([0.75])"],
        "PackedFloat64Array" => ["PackedFloat64Array([2.5, 0.5, 1.5])", "PackedFloat64Array([0.75])"],
        "PackedStringArray" => {
            ["PackedStringArray([\"c\", \"b\", \"a\"])", "PackedStringArray([\"x\", \"y\"])"]
        }
        "PackedVector2Array" => {
            ["PackedVector2Array([Vector2(2, 1), Vector2(), Vector2(1, 1)])", "PackedVector2Array()"]
        }
        "PackedVector3Array" => {
            ["PackedVector3Array([Vector3(2, 1, 0), Vector3(), Vector3(1, 1, 1)])", "PackedVector3Array()"]
        }
        "PackedVector4Array" => {
            ["PackedVector4Array([Vector4(2, 1, 0, 0), Vector4(), Vector4()])", "PackedVector4Array()"]
        }
        "PackedColorArray" => {
            ["PackedColorArray([Color(1, 0, 0), Color(0, 0, 0), Color(0, 1, 0)])", "PackedColorArray()"]
        }
        other => panic!("no sample of {other}"),
    }
}

pub fn first(type_name: &str) -> &'static str {
    pair(type_name)[0]
}

pub fn second(type_name: &str) -> &'static str {
    pair(type_name)[1]
}

/// The receiver for a method that the usual one does not suit.
pub fn receiver(owner: &str, method: &str) -> Option<&'static str> {
    Some(match (owner, method) {
        ("Dictionary", "sort") => "Dictionary({\"b\": 0.5, \"a\": 1.5})",
        ("map", "sort") => "{\"b\": 0.5, \"a\": 1.5}",
        (_, "hex_to_int" | "bin_to_int" | "hex_decode") => "\"1010\"",
        (_, "get_string_from_utf32" | "get_string_from_wchar") => "\"ab\".to_utf32_buffer()",
        (_, "decompress" | "decompress_dynamic") => "\"abab\".to_ascii_buffer().compress(1)",
        (_, "has_encoded_var" | "decode_var" | "decode_var_size") => {
            "PackedByteArray([0, 0]) + var_to_bytes(0.5)"
        }
        _ => return None,
    })
}

/// The arguments for a function that the usual ones do not suit.
pub fn arguments(owner: &str, function: &str, count: usize) -> Option<&'static str> {
    Some(match (owner, function, count) {
        (_, "format", _) => "[0.5]",
        (_, "decompress" | "decompress_dynamic", _) => "4, 1",
        (_, "to_multibyte_char_buffer" | "get_string_from_multibyte_char", _) => "\"UTF-8\"",
        (_, "bswap16" | "bswap32" | "bswap64", _) => "0, 2",
        (_, "sort_custom" | "reduce", _) => "Callable(host, \"is_less\")",
        (_, "bsearch_custom", _) => "0.5, Callable(host, \"is_less\")",
        (_, "find_custom" | "rfind_custom" | "filter" | "any" | "all", _) => "Callable(host, \"is_large\")",
        ("Callable", "create", _) => "host, \"echo\"",
        ("Callable", "call" | "call_deferred", _) => "0.5",
        ("Signal", "connect", _) => "Callable(host, \"echo\"), Object.CONNECT_REFERENCE_COUNTED",
        ("Signal", "emit", _) => "0.5",
        ("Color", "html", _) => "\"#ff8000\"",
        ("Basis" | "Transform3D", "looking_at", _) => "Vector3(1, 0, 2)",
        ("Projection", name, _) if name.contains("frustum") && count == 6 && !name.contains("aspect") => {
            "-1, 1, -1, 1, 0.5, 9"
        }
        ("Projection", "create_frustum_aspect", _) => "2, 1.5, Vector2(), 0.5, 9",
        ("Projection", "create_perspective_hmd", _) => "60, 1.5, 0.5, 9, false, 1, 0.1, 2",
        ("Projection", "create_for_hmd", _) => "1, 1.5, 0.1, 2, 1, 1, 0.5, 9",
        ("", "Color", 2) => "\"red\", 0.5",
        ("", "Callable", 2) => "host, \"echo\"",
        ("", "Array", 4) => "[0.5], TYPE_FLOAT, \"\", null",
        ("", "Dictionary", 7) => "{0.5: \"a\"}, TYPE_FLOAT, \"\", null, TYPE_STRING, \"\", null",
        ("", "weakref" | "is_instance_valid", _) => "host",
        ("", "instance_from_id" | "is_instance_id_valid", _) => "host.get_instance_id()",
        ("", "bytes_to_var" | "bytes_to_var_with_objects", _) => "var_to_bytes(0.5)",
        ("", "str_to_var", _) => "\"Rect2(1, 2, 3, 4)\"",
        _ => return None,
    })
}
