extends "harness.gd"
## Plain shapes, scenes, edits, messages, values and errors. A second argument is where to save a screenshot.

const BOUNDS: Dictionary[String, AABB] = {
	"sphere": AABB(Vector3(-0.5, -0.5, -0.5), Vector3(1, 1, 1)),
	"box": AABB(Vector3(-0.25, -0.5, -0.75), Vector3(0.5, 1, 1.5)),
	"aabb": AABB(Vector3(-0.5, -0.5, -0.25), Vector3(1, 1, 0.5)),
	"capsule": AABB(Vector3(-0.25, -0.25, -0.25), Vector3(1.5, 0.5, 0.5)),
	"cylinder": AABB(Vector3(-0.5, -1, -0.5), Vector3(1, 2, 1)),
	"hull": AABB(Vector3.ZERO, Vector3(1, 1.5, 1)),
	"compound": AABB(Vector3(-1, -0.25, -0.5), Vector3(2, 1, 1)),
	"mesh": AABB(Vector3.ZERO, Vector3(2, 1, 2)),
	"height_field": AABB(Vector3.ZERO, Vector3(4, 1, 2)),
	"floor": AABB(Vector3(-2000, 0, -2000), Vector3(4000, 0, 4000)),
}


func run() -> void:
	make_client(arguments[0])
	client.options.predict = false
	client.options.wheels = false
	await start()
	for name in BOUNDS:
		await until("shows the " + name, func() -> bool: return shows(client.find_body(name), BOUNDS[name]))
	check(is_equal_approx(volume(client.find_body("hull")), 0.5), "the hull's faces enclose the pyramid's volume")
	check(range(30).all(prism_has_its_volume), "so do those of turned prisms, whose corners share planes")
	if arguments.size() > 1:
		await photograph(arguments[1])
	await edit()
	await drive_without_wheels()
	await talk()
	client.find_body("box").free()
	check(client.find_body("box") == null, "forgets a node that the game frees")
	await client.leave().answered
	await until("leaving removes every node", func() -> bool: return client.get_child_count() == 0)
	finish()


func shows(body: TumbleBody, expected: AABB) -> bool:
	if body.model == null:
		return false
	var parts := body.model.get_children()
	var boxes := parts.map(func(part: MeshInstance3D) -> AABB: return part.transform * part.get_aabb())
	var bounds: AABB = boxes.reduce(func(all: AABB, one: AABB) -> AABB: return all.merge(one))
	return bounds.position.distance_to(expected.position) < 0.02 and bounds.end.distance_to(expected.end) < 0.02


func volume(body: TumbleBody) -> float:
	var corners := (body.model.get_child(0) as MeshInstance3D).mesh.get_faces()
	var sum := 0.0
	for i in range(0, corners.size(), 3):
		sum += corners[i].dot(corners[i + 2].cross(corners[i + 1])) / 6
	return sum


func prism_has_its_volume(angle: int) -> bool:
	var points: Array[Vector3] = []
	for side in 60:
		for y in 2:
			var corner := Vector3(cos(side * TAU / 60), y, sin(side * TAU / 60))
			points.append(corner.rotated(Vector3(1, 2, 3).normalized(), angle))
	var sum := 0.0
	for face in preload("res://addons/tumble/hull.gd").faces_of(points):
		sum += points[face.x].dot(points[face.y].cross(points[face.z])) / 6
	return absf(sum - 30 * sin(TAU / 60)) < 0.001


func photograph(path: String) -> void:
	await spawn("car", Vector3(6, 0.7, 1))
	await spawn("walker", Vector3.ZERO)
	var camera := Camera3D.new()
	var sun := DirectionalLight3D.new()
	root.add_child(camera)
	root.add_child(sun)
	camera.look_at_from_position(Vector3(1, 5, 8), Vector3(0, 0, -2))
	sun.rotation = Vector3(-0.9, -0.5, 0)
	await screenshot(path)


func scene_called(called: String) -> PackedScene:
	var node := Node3D.new()
	node.name = called
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene


func edit() -> void:
	client.scenes = {"crate": scene_called("Crate"), "gem": scene_called("Gem")}
	var crate := await spawn("crate", Vector3(0, 3, 20))
	check(crate.model.name == "Crate", "a visual chooses the scene")
	await until("it lands", func() -> bool: return first_event(TumbleEvent.Kind.CONTACT_BEGIN, crate) != null)
	var landing := first_event(TumbleEvent.Kind.CONTACT_BEGIN, crate)
	check(absf(landing.speed - sqrt(2 * 9.81 * 2.5)) < 0.3, "at the speed of a 2.5 m fall")
	client.command({"type": "set", "body": crate, "visual": "unknown"})
	await until("or else the tag does", func() -> bool: return crate.model.name == "Gem")
	client.command({"type": "set", "body": crate, "tag": "", "shape": {"type": "sphere", "radius": 0.5}})
	await until("follows a new shape", func() -> bool: return crate.tag == "" and shows(crate, BOUNDS["sphere"]))
	client.command({"type": "set", "body": crate, "enabled": false})
	await until("hides a disabled body", func() -> bool: return not crate.visible)
	var id := crate.id
	client.command({"type": "despawn", "body": crate})
	await until("frees a despawned one", func() -> bool: return client.get_body(id) == null)


func drive_without_wheels() -> void:
	var car := await spawn("car", Vector3(30, 1, 30))
	client.input.body = car
	client.input.steer(1, 0)
	await until("a car drives", func() -> bool: return car.position.z < 28)
	check(absf(car.get_wheels()[0].spin) < 0.1, "and its wheels are not sent")
	client.input.steer(0, 0, 1)


func talk() -> void:
	var heard: Array[String] = []
	client.message_received.connect(func(topic: String, data: String) -> void: heard.append(topic + " " + data))
	client.value_changed.connect(func(key: String, value: String) -> void: heard.append(key + "=" + value))
	client.send_message("echo", "żółw 🐢")
	await until("a message and a value", func() -> bool: return "echo żółw 🐢" in heard and "echo=żółw 🐢" in heard)
	check(client.get_value("place") == "yard" and client.get_value("none") == "", "reads values")
	var listed: TumbleRequest = await client.list_worlds().answered
	check(listed.data.worlds[0].name == "main", "lists the worlds")
	await refuses(client.send_message("nonsense"), "no such topic")
	await refuses(client.command({"type": "impluse"}), "impluse")
	await refuses(client.join("nowhere"), "nowhere")


func refuses(request: TumbleRequest, cause: String) -> void:
	await request.answered
	check(cause in request.error, "refuses with: " + request.error)
