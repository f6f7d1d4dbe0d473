extends SceneTree
## Prints the addon's public API, with a line for each thing that a game can rely on.


func _initialize() -> void:
	for entry in ProjectSettings.get_global_class_list():
		var path: String = entry.path
		if path.begins_with("res://addons/tumble/"):
			print("%s extends %s" % [entry["class"], entry.base])
			for line in members_of(load(path) as Script):
				if not line.begins_with("_"):
					print("%s.%s" % [entry["class"], line])
	quit()


func members_of(script: Script) -> Array[String]:
	var lines: Array[String] = []
	for method in script.get_script_method_list():
		lines.append_array(calls_of(method))
	for event in script.get_script_signal_list():
		lines.append("%s signal(%s)" % [event.name, ", ".join(parameters_of(event))])
	for property in script.get_script_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			lines.append("%s: %s" % [property.name, type_of(property)])
			if property.usage & PROPERTY_USAGE_STORAGE:
				lines.append("%s is exported" % property.name)
	var constants := script.get_script_constant_map()
	for key: String in constants:
		if constants[key] is Dictionary:
			for value: String in constants[key]:
				lines.append("%s.%s = %s" % [key, value, constants[key][value]])
		else:
			lines.append("%s = %s" % [key, constants[key]])
	return lines


## A line for each number of arguments that it takes, so that a new optional one only adds a line.
func calls_of(method: Dictionary) -> Array[String]:
	var parameters := parameters_of(method)
	var defaults: Array = method.default_args
	var required := parameters.size() - defaults.size()
	for i in defaults.size():
		parameters[required + i] += " = " + var_to_str(defaults[i])
	var result := type_of(method["return"]) + (" static" if method.flags & METHOD_FLAG_STATIC else "")
	var lines: Array[String] = []
	for count in range(required, parameters.size() + 1):
		lines.append("%s(%s) -> %s" % [method.name, ", ".join(parameters.slice(0, count)), result])
	return lines


func parameters_of(method: Dictionary) -> PackedStringArray:
	var parameters := PackedStringArray()
	for parameter: Dictionary in method.args:
		parameters.append("%s: %s" % [parameter.name, type_of(parameter)])
	return parameters


func type_of(info: Dictionary) -> String:
	var type: int = info.type
	if info["class_name"]:
		return info["class_name"]
	if type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.hint in [PROPERTY_HINT_ARRAY_TYPE, PROPERTY_HINT_DICTIONARY_TYPE]:
		return "%s[%s]" % [type_string(type), info.hint_string]
	return type_string(type)
