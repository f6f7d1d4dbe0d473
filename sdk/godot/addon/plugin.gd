@tool
extends EditorPlugin

var _triggers := preload("gltf_triggers.gd").new()


func _enter_tree() -> void:
	GLTFDocument.register_gltf_document_extension(_triggers)


func _exit_tree() -> void:
	GLTFDocument.unregister_gltf_document_extension(_triggers)
