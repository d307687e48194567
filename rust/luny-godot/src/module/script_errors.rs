//! Hears GDScript's errors. A function that hits one returns its type's default, which for `Error` is `OK`.

use godot::classes::{GDScript, Logger, Os};
use godot::prelude::*;

/// In GDScript, because a `Logger` written in Rust misses errors and can crash Godot 4.6.
const LISTENER: &str = r#"extends Logger
var first: String = ""
func _log_error(_function: String, file: String, line: int, code: String, _rationale: String,
		_notify: bool, type: int, _backtraces: Array[ScriptBacktrace]) -> void:
	if type == ERROR_TYPE_SCRIPT and OS.get_thread_caller_id() == OS.get_main_thread_id() and first.is_empty():
		first = "%s:%d: %s" % [file, line, code]
"#;

/// The result of `work`, or the first script error that it caused.
pub(super) fn watch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let mut script = GDScript::new_gd();
    script.set_source_code(LISTENER);
    script.reload();
    let listener: Gd<Logger> = script.call("new", &[]).to();
    Os::singleton().add_logger(&listener);
    let result = work();
    Os::singleton().remove_logger(&listener);
    let first = listener.get("first").to_string();
    if first.is_empty() { Ok(result) } else { Err(first) }
}
