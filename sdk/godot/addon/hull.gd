extends RefCounted
## The convex hull of some points, by adding one at a time. Godot shows its own hulls' faces only for debugging.


## Triangles of indices, counter-clockwise from outside. There are none if the points are flat.
static func faces_of(points: Array[Vector3]) -> Array[Vector3i]:
	var a := _farthest(points, func(p: Vector3) -> float: return p.distance_to(points[0]))
	var b := _farthest(points, func(p: Vector3) -> float: return p.distance_to(points[a]))
	var span := points[b] - points[a]
	var c := _farthest(points, func(p: Vector3) -> float: return span.cross(p - points[a]).length())
	var base := _plane(points, Vector3i(a, b, c))
	var d := _farthest(points, func(p: Vector3) -> float: return absf(base.distance_to(p)))
	var tolerance := 1e-5 * span.length()

	# The first triangle's two sides enclose nothing, and the fourth point opens them into a tetrahedron.
	var faces: Dictionary[Vector3i, Plane] = {Vector3i(a, b, c): base, Vector3i(a, c, b): -base}
	if not _add(points, d, faces, tolerance):
		return []
	# Outer points go first, so that most others are already inside.
	var center := (points[a] + points[b] + points[c] + points[d]) / 4
	var order := range(points.size())
	order.sort_custom(func(i: int, j: int) -> bool: return center.distance_to(points[i]) > center.distance_to(points[j]))
	for index: int in order:
		_add(points, index, faces, tolerance)
	return faces.keys()


# Replaces the faces that the point lies above with a fan from their rim. False if there are none.
static func _add(points: Array[Vector3], index: int, faces: Dictionary[Vector3i, Plane], tolerance: float) -> bool:
	var edges: Dictionary[Vector2i, bool] = {}
	for face: Vector3i in faces.keys():
		if faces[face].distance_to(points[index]) > tolerance:
			faces.erase(face)
			for i in 3:
				edges[Vector2i(face[i], face[(i + 1) % 3])] = true
	for edge in edges:
		if not edges.has(Vector2i(edge.y, edge.x)):
			var face := Vector3i(edge.x, edge.y, index)
			faces[face] = _plane(points, face)
	return not edges.is_empty()


static func _plane(points: Array[Vector3], face: Vector3i) -> Plane:
	return Plane(points[face.x], points[face.z], points[face.y])


static func _farthest(points: Array[Vector3], distance: Callable) -> int:
	var distances := points.map(distance)
	return distances.find(distances.max())
