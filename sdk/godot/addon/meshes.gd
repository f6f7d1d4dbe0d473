extends RefCounted
## Meshes from a scene file's shapes. Tumble's triangles are counter-clockwise, and Godot's are clockwise.

const Hull := preload("hull.gd")
const SEGMENTS := 32


## A JSON array, or null for zero.
static func vector(json: Variant) -> Vector3:
	if json == null:
		return Vector3.ZERO
	var numbers: PackedFloat64Array = json
	return Vector3(numbers[0], numbers[1], numbers[2])


static func capsule(radius: float, segment_length: float) -> Mesh:
	var mesh := CapsuleMesh.new()
	mesh.radius = radius
	mesh.height = segment_length + 2 * radius
	mesh.radial_segments = SEGMENTS
	return mesh


static func cylinder(radius: float, height: float) -> CylinderMesh:
	var mesh := CylinderMesh.new()
	mesh.top_radius = radius
	mesh.bottom_radius = radius
	mesh.height = height
	mesh.radial_segments = SEGMENTS
	mesh.rings = 0
	return mesh


static func hull(shape: Dictionary) -> Mesh:
	var points: Array[Vector3] = []
	for point: Variant in shape.points:
		points.append(vector(point))
	# A polygon of a 2D world is a prism 1 m deep.
	if points.all(func(point: Vector3) -> bool: return is_equal_approx(point.z, points[0].z)):
		for i in points.size():
			points[i].z = -0.5
			points.append(points[i] + Vector3.BACK)
	var surface := _begin_faceted()
	for face in Hull.faces_of(points):
		for corner: int in [face.x, face.z, face.y]:
			surface.add_vertex(points[corner])
	return _finish(surface)


## Both sides of each triangle are drawn, since a mesh need not be closed.
static func triangles(shape: Dictionary) -> Mesh:
	var vertices := PackedVector3Array()
	for vertex: Variant in shape.vertices:
		vertices.append(vector(vertex))
	var surface := _begin_faceted()
	for triangle: PackedInt32Array in shape.triangles:
		for corner: int in [0, 2, 1, 0, 1, 2]:
			surface.add_vertex(vertices[triangle[corner]])
	return _finish(surface)


static func height_field(shape: Dictionary) -> Mesh:
	var rows: Array = shape.heights
	var cell: float = shape.get("cell_size", 1.0)
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for z in rows.size():
		var row: PackedFloat64Array = rows[z]
		var width := row.size()
		for x in width:
			surface.add_vertex(Vector3(x * cell, row[x], z * cell))
			if x + 1 < width and z + 1 < rows.size():
				for step: int in [0, 1, width, 1, width + 1, width]:
					surface.add_index(z * width + x + step)
	return _finish(surface)


static func _begin_faceted() -> SurfaceTool:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	return surface


static func _finish(surface: SurfaceTool) -> Mesh:
	surface.generate_normals()
	return surface.commit()
