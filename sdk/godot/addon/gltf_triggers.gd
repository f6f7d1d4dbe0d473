@tool
extends GLTFDocumentExtension
## Godot 4.6 exports the shapes of an Area3D with `"trigger": null`, which loses them. This puts them back.


func _export_node(_state: GLTFState, gltf_node: GLTFNode, json: Dictionary, _node: Node) -> Error:
	var shape: Variant = gltf_node.get_additional_data(&"GLTFPhysicsTriggerShapeIndex")
	var extensions: Dictionary = json.get("extensions", {})
	var body: Dictionary = extensions.get("OMI_physics_body", {})
	if shape is int and body.get("trigger") == null:
		body["trigger"] = {"shape": shape}
	return OK
