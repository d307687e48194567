extends SceneTree
## Checks and tests a project's Luny scripts from a terminal.
##
## [codeblock lang=text]
## godot --headless -s addons/luny/cli.gd -- check
## godot --headless -s addons/luny/cli.gd -- test
## [/codeblock]

# Luny's classes are named only in strings here, because a fresh clone has not loaded them.
const COMMAND_CLASS: StringName = &"LunyCommand"
const EXTENSION_LIST: String = "extension_list.cfg"
const CLASS_CACHE: String = "global_script_class_cache.cfg"
const HIDES_DATA: String = "application/config/use_hidden_project_data_directory"
const RESTARTED: String = "LUNY_CLI_RESTARTED"
const RUNNING: int = -1

var _command: RefCounted
var _log := ErrorLog.new()


## Hears the errors of Godot, GDScript and Luny, on any thread.
class ErrorLog:
	extends Logger

	var _errors: PackedStringArray = []
	var _mutex := Mutex.new()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		if error_type != ERROR_TYPE_WARNING:
			_mutex.lock()
			_errors.append(code if rationale.is_empty() else rationale)
			_mutex.unlock()

	func errors() -> PackedStringArray:
		_mutex.lock()
		var copy := _errors.duplicate()
		_mutex.unlock()
		return copy


func _init() -> void:
	if _is_imported():
		return
	# Godot loads the autoloads next. They would fail without the import, and this run needs none.
	for setting: Dictionary in ProjectSettings.get_property_list():
		var key: String = setting["name"]
		if key.begins_with("autoload/"):
			ProjectSettings.set_setting(key, null)


func _initialize() -> void:
	if _is_imported():
		OS.add_logger(_log)
		_command = ClassDB.instantiate(COMMAND_CLASS)
		_command.call(&"begin", _own_path(), OS.get_cmdline_user_args())
	elif OS.has_environment(RESTARTED):
		printerr("Godot could not load Luny's library from %s/bin." % _own_path().get_base_dir())
		quit(2)
	else:
		quit(_import_and_restart())


func _process(_delta: float) -> bool:
	var exit_code: int = RUNNING if _command == null else _command.call(&"advance", _log.errors())
	if exit_code != RUNNING:
		_command = null
		OS.remove_logger(_log)
		quit(exit_code)
	return false


func _is_imported() -> bool:
	return ClassDB.class_exists(COMMAND_CLASS) and FileAccess.file_exists(_data_file(CLASS_CACHE))


func _data_file(file: String) -> String:
	var is_hidden: bool = ProjectSettings.get_setting(HIDES_DATA, true)
	return ("res://.godot" if is_hidden else "res://godot").path_join(file)


func _import_and_restart() -> int:
	print("Importing the project")
	# An import that comes upon an extension by itself crashes as it ends, so they are listed first.
	var list_path := _data_file(EXTENSION_LIST)
	DirAccess.make_dir_recursive_absolute(list_path.get_base_dir())
	var list := FileAccess.open(list_path, FileAccess.WRITE)
	if list == null:
		printerr("Cannot write %s: %s" % [list_path, error_string(FileAccess.get_open_error())])
		return 2
	for manifest: String in _find_manifests("res://"):
		list.store_line(manifest)
	list.close()

	var output: Array[String] = []
	if _run_godot(["--import"], output) != 0:
		printerr("".join(output), "The import failed.")
		return 2
	output.clear()
	OS.set_environment(RESTARTED, "1")
	var arguments := PackedStringArray(["--script", _own_path(), "--"]) + OS.get_cmdline_user_args()
	var exit_code := _run_godot(arguments, output)
	print("".join(output).strip_edges(false))
	return exit_code


func _find_manifests(folder: String) -> PackedStringArray:
	var manifests: PackedStringArray = []
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return manifests
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gdextension":
			manifests.append(folder.path_join(file))
	for subfolder: String in DirAccess.get_directories_at(folder):
		manifests.append_array(_find_manifests(folder.path_join(subfolder)))
	return manifests


# `OS.execute` would pass the arguments through a shell.
func _run_godot(arguments: PackedStringArray, output: Array[String]) -> int:
	var common: PackedStringArray = ["--headless", "--no-header", "--path"]
	common.append(ProjectSettings.globalize_path("res://"))
	var child := OS.execute_with_pipe(OS.get_executable_path(), common + arguments, false)
	var pipes: Array[FileAccess] = [child["stdio"], child["stderr"]]
	var printed: Array[PackedByteArray] = [[], []]
	var is_running := true
	while is_running:
		OS.delay_msec(10)
		is_running = OS.is_process_running(child["pid"])
		for index: int in pipes.size():
			printed[index].append_array(pipes[index].get_buffer(pipes[index].get_length()))
	output.append_array([printed[1].get_string_from_utf8(), printed[0].get_string_from_utf8()])
	return OS.get_process_exit_code(child["pid"])


func _own_path() -> String:
	return (get_script() as Script).resource_path
