extends RefCounted
## The convex hull of some points, by adding one at a time. Godot shows its own hulls' faces only for debugging.
##
## The points are rounded to a grid, on which every test is exact. With floats, points in one plane would tear it.

const GRID := 1 << 19  # A product of three coordinates fits in an int.


## Triangles of indices, counter-clockwise from outside. There are none if the points are flat.
static func faces_of(given: Array[Vector3]) -> Array[Vector3i]:
	var bounds := AABB(given[0], Vector3.ZERO)
	for point in given:
		bounds = bounds.expand(point)
	var points: Array[Vector3i] = []
	for point in given:
		points.append(Vector3i(((point - bounds.position) / bounds.get_longest_axis_size() * GRID).round()))

	# Outer points go first, so that most others are already inside.
	var distances := given.map(bounds.get_center().distance_to)
	var order := range(points.size())
	order.sort_custom(func(i: int, j: int) -> bool: return distances[i] > distances[j])

	var a: int = order[0]
	var b := _farthest(given, given[a].distance_to)
	var c := _farthest(given, func(p: Vector3) -> float: return (given[b] - given[a]).cross(p - given[a]).length())
	# The first triangle's two sides enclose nothing. The first point off its plane opens them into a tetrahedron.
	var faces: Dictionary[Vector3i, PackedInt64Array] = {}
	for face: Vector3i in [Vector3i(a, b, c), Vector3i(a, c, b)]:
		faces[face] = _plane(points, face)
	for index: int in order:
		if faces.size() == 2:
			_add(points, index, faces)
	if faces.size() == 2:
		return []
	for index: int in order:
		_add(points, index, faces)
	return faces.keys()


# Replaces the faces that the point lies above with a fan from their rim.
static func _add(points: Array[Vector3i], index: int, faces: Dictionary[Vector3i, PackedInt64Array]) -> void:
	var point := points[index]
	var edges: Dictionary[Vector2i, bool] = {}
	for face: Vector3i in faces.keys():
		var plane := faces[face]
		if plane[0] * point.x + plane[1] * point.y + plane[2] * point.z > plane[3]:
			faces.erase(face)
			for i in 3:
				edges[Vector2i(face[i], face[(i + 1) % 3])] = true
	for edge in edges:
		if not edges.has(Vector2i(edge.y, edge.x)):
			var face := Vector3i(edge.x, edge.y, index)
			faces[face] = _plane(points, face)


# An outward normal, and its product with any point of the face.
static func _plane(points: Array[Vector3i], face: Vector3i) -> PackedInt64Array:
	var corner := points[face.x]
	var u := points[face.y] - corner
	var v := points[face.z] - corner
	var x := u.y * v.z - u.z * v.y
	var y := u.z * v.x - u.x * v.z
	var z := u.x * v.y - u.y * v.x
	return [x, y, z, x * corner.x + y * corner.y + z * corner.z]


static func _farthest(points: Array[Vector3], distance: Callable) -> int:
	var distances := points.map(distance)
	return distances.find(distances.max())
