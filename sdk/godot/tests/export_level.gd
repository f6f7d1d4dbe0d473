extends SceneTree
## Builds a level from Godot's own physics nodes, and exports it as the editor's "Export As > glTF 2.0 Scene" does.

var level := Node3D.new()


func _initialize() -> void:
	level.name = "Level"
	var slab := BoxShape3D.new()
	slab.size = Vector3(40, 1, 40)
	var ground := add_body(StaticBody3D.new(), "Ground", Vector3(0, -0.5, 0), slab)
	var drawn := MeshInstance3D.new()
	drawn.mesh = BoxMesh.new()
	add(ground, drawn, "Drawn", Vector3(0, 9, 0))

	var cylinder := CylinderShape3D.new()
	cylinder.radius = 0.5
	cylinder.height = 3
	add_body(StaticBody3D.new(), "Pillar", Vector3(-4, 1.5, -4), cylinder)
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.5
	capsule.height = 4
	add_body(StaticBody3D.new(), "Post", Vector3(-2, 2, -4), capsule)
	var sphere := SphereShape3D.new()
	sphere.radius = 0.75
	add_body(StaticBody3D.new(), "Dome", Vector3.ZERO, sphere, Vector3(0, 0.5, -4))
	add_body(StaticBody3D.new(), "Rock", Vector3(2, 1, -4), BoxMesh.new().create_convex_shape())
	add_body(StaticBody3D.new(), "Hut", Vector3(4, 2, -4), BoxMesh.new().create_trimesh_shape())
	add_body(StaticBody3D.new(), "Big", Vector3(7, 1, -4), BoxShape3D.new()).scale = Vector3.ONE * 2
	add_body(AnimatableBody3D.new(), "Lift", Vector3(10, 3, -4), BoxShape3D.new())

	add_body(Area3D.new(), "Finish", Vector3(4, 1, 2), BoxShape3D.new()).set_meta("extras", {"tag": "finish"})
	var crate := RigidBody3D.new()
	crate.mass = 7
	add_body(crate, "Crate", Vector3(-4, 2, 4), BoxShape3D.new())
	add(level, Marker3D.new(), "Spawn", Vector3(1, 0, 2))

	var triggers := preload("res://addons/tumble/gltf_triggers.gd").new()
	GLTFDocument.register_gltf_document_extension(triggers)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var error := document.append_from_scene(level, state)
	if error == OK:
		error = document.write_to_filesystem(state, OS.get_cmdline_user_args()[0])
	GLTFDocument.unregister_gltf_document_extension(triggers)
	level.free()
	quit(error)


func add(parent: Node, node: Node3D, called: String, at: Vector3) -> void:
	node.name = called
	node.position = at
	parent.add_child(node)
	node.owner = level


func add_body(body: Node3D, called: String, at: Vector3, shape: Shape3D, offset := Vector3.ZERO) -> Node3D:
	add(level, body, called, at)
	var collider := CollisionShape3D.new()
	collider.shape = shape
	add(body, collider, "CollisionShape3D", offset)
	return body
