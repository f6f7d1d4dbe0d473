extends RefCounted
## Makes the plain shapes that show bodies with no scene. Equal shapes share their meshes, and equal colours a material.

const Meshes := preload("meshes.gd")
const CACHE_SIZE := 1024
const PLANE_SIZE := 4000.0  # m

var _parts: Dictionary[String, Array] = {}
var _materials: Dictionary[Color, Material] = {}


class Part:
	var mesh: Mesh
	var placing: Transform3D

	func _init(its_mesh: Mesh, its_placing: Transform3D) -> void:
		mesh = its_mesh
		placing = its_placing


## As in the viewer, a body's data may be its colour.
static func color_of(body: TumbleBody) -> Color:
	if body.data.begins_with("#") and Color.html_is_valid(body.data):
		return Color.html(body.data)
	if body.is_trigger():
		return Color(1.0, 0.85, 0.2, 0.25)
	var spread := body.id % 34 * 13 % 34 / 34.0  # Neighbouring ids get values far apart.
	return Color.from_hsv(0.6, 0.12, 0.4 + 0.4 * spread) if body.is_static() else Color.from_hsv(spread, 0.6, 0.9)


static func make_water(fields: Array) -> Node3D:
	var water := Node3D.new()
	water.name = "Water"
	for field: Dictionary in fields:
		var low := Meshes.vector(field.get("min"))
		var high := Meshes.vector(field.get("max"))
		var box := BoxMesh.new()
		box.size = high - low
		box.material = _make_material(Color(0.15, 0.45, 0.8, 0.5))
		water.add_child(_instance(Part.new(box, Transform3D(Basis(), (low + high) / 2))))
	return water


## Null while a large shape is still to come.
func make(body: TumbleBody, color: Color) -> Node3D:
	var json := body.get_shape_json()
	if json.is_empty():
		return null
	if not _parts.has(json):
		if _parts.size() == CACHE_SIZE:
			_parts.clear()
		var shape: Dictionary = JSON.parse_string(json)
		_parts[json] = _parts_of(shape, Transform3D.IDENTITY)
	var model := Node3D.new()
	model.name = "Shape"
	for part: Part in _parts[json]:
		model.add_child(_instance(part))
	paint(model, color)
	var forward: Vector3 = body.get_vehicle().get("forward", Vector3.FORWARD)
	var wheels := body.get_wheels()
	for index in wheels.size():
		var wheel: Dictionary = wheels[index]
		model.add_child(_make_wheel(wheel, index, Vector3.UP.cross(forward)))
	return model


func paint(model: Node, color: Color) -> void:
	for child in model.get_children():
		if child is MeshInstance3D:
			(child as MeshInstance3D).material_override = _material(color)


func _material(color: Color) -> Material:
	if not _materials.has(color):
		if _materials.size() == CACHE_SIZE:
			_materials.clear()
		_materials[color] = _make_material(color)
	return _materials[color]


func _make_wheel(state: Dictionary, index: int, axle: Vector3) -> Node3D:
	var radius: float = state.radius
	var width: float = state.width
	var spoke := BoxMesh.new()
	spoke.size = Vector3(1.5 * radius, 1.05 * width, 0.3 * radius)
	spoke.material = _material(Color(0.8, 0.8, 0.8))
	var tyre := Meshes.cylinder(radius, width)
	tyre.material = _material(Color(0.1, 0.1, 0.1))
	var wheel := Node3D.new()
	wheel.name = "Wheel%d" % index
	for mesh: Mesh in [tyre, spoke]:
		wheel.add_child(_instance(Part.new(mesh, _along(axle, Vector3.ZERO))))
	return wheel


static func _make_material(color: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	if color.a < 1:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	return material


static func _instance(part: Part) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = part.mesh
	instance.transform = part.placing
	if part.mesh is PlaneMesh:  # An endless wall would shade the whole world.
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return instance


# Turns a mesh's Y axis to `axis`.
static func _along(axis: Vector3, center: Vector3) -> Transform3D:
	return Transform3D(Basis() if axis.is_zero_approx() else Basis(Quaternion(Vector3.UP, axis.normalized())), center)


# The server has already applied any scale.
static func _parts_of(shape: Dictionary, placing: Transform3D) -> Array[Part]:
	var radius: float = shape.get("radius", 0.0)
	match shape.type:
		"plane":
			var normal := Meshes.vector(shape.get("normal", [0, 1, 0]))
			var d: float = shape.get("d", 0.0)
			var plane := PlaneMesh.new()
			plane.size = Vector2.ONE * PLANE_SIZE
			return [Part.new(plane, _along(normal, -d * normal / normal.length_squared()))]
		"sphere":
			return [Part.new(Meshes.capsule(radius, 0.0), placing)]
		"box", "aabb":
			var box := BoxMesh.new()
			box.size = 2 * Meshes.vector(shape.half_extents)
			return [Part.new(box, placing)]
		"capsule":
			var start := Meshes.vector(shape.get("start"))
			var end := Meshes.vector(shape.get("end"))
			var capsule := Meshes.capsule(radius, start.distance_to(end))
			return [Part.new(capsule, placing * _along(end - start, (start + end) / 2))]
		"cylinder":
			var half_height: float = shape.half_height
			return [Part.new(Meshes.cylinder(radius, 2 * half_height), placing)]
		"hull":
			return [Part.new(Meshes.hull(shape), placing)]
		"mesh":
			return [Part.new(Meshes.triangles(shape), placing)]
		"height_field":
			return [Part.new(Meshes.height_field(shape), placing)]
		"compound":
			var parts: Array[Part] = []
			for child: Dictionary in shape.children:
				var q: PackedFloat64Array = child.get("rotation", [0, 0, 0, 1])
				var turn := Basis(Quaternion(q[0], q[1], q[2], q[3]).normalized())
				var inner: Dictionary = child.shape
				parts.append_array(_parts_of(inner, placing * Transform3D(turn, Meshes.vector(child.get("position")))))
			return parts
	push_warning("Tumble: this addon cannot show a shape of the type %s" % shape.type)
	return []
