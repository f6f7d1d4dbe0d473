extends SceneTree
## A game that takes the address of a server of scene.json. It prints "passed" if all that it is told is right.

var client := TumbleClient.new()
var story: Array[String] = []
var events: Array[TumbleEvent] = []
var move := Vector3.ZERO


func _initialize() -> void:
	Engine.max_fps = 60
	play.call_deferred()


func play() -> void:
	await join()
	await walk()
	await drop_a_crate()
	await talk()
	await leave()
	print("passed")
	quit()


func join() -> void:
	var model := Marker3D.new()
	client.scenes["crate"] = PackedScene.new()
	client.scenes["crate"].pack(model)
	model.free()
	client.address = OS.get_cmdline_user_args()[0]
	client.options.player_name = "Ada"
	client.options.timeout = 60
	client.polling.connect(func() -> void: client.input.move = move)
	client.body_added.connect(func(body: TumbleBody) -> void: story.append("added " + body.body_name))
	client.body_removed.connect(func(body: TumbleBody) -> void: story.append("removed " + body.body_name))
	client.message_received.connect(func(topic: String, data: String) -> void: story.append(topic + " " + data))
	client.value_changed.connect(func(key: String, value: String) -> void: story.append(key + "=" + value))
	client.event_happened.connect(events.append)
	root.add_child(client)

	var world: String = await client.joined
	check(world == "main" and client.is_joined() and "added gate" in story, "joining is told")
	check(client.get_value("phase") == "play" and client.get_value("none") == "", "values are read")
	var ground := client.find_body("floor")
	check(ground.tag == "ground" and ground.is_static() and ground.model != null, "the floor is shown")
	var gate := client.find_body("gate")
	check(gate.is_trigger() and near(gate.position.z, -3), "the gate is in its place")
	var listed: TumbleRequest = await client.list_worlds().answered
	check(listed.data.worlds[0].name == "main", "worlds are listed")


func walk() -> void:
	await until(func() -> bool: return client.get_driven() != null, "the player drives a body")
	var me := client.get_driven()
	check(me.body_name == "Ada" and me.owner_id == client.session.player, "it is the player's own")
	await until(func() -> bool: return me.is_predicted() and me.is_grounded(), "it is predicted")

	move = Vector3(0, 0, -4)
	var entered := await event_of(TumbleEvent.Kind.TRIGGER_ENTER, me.id)
	check(entered.body == client.find_body("gate") and me.position.z < -1, "it walks into the gate")
	move = Vector3.ZERO
	client.input.jump(4)
	var jumped := await event_of(TumbleEvent.Kind.CONTROL, me.id)
	check(jumped.name == "jump", "it jumps")


func drop_a_crate() -> void:
	var shape := {"type": "box", "half_extents": Vector3(0.5, 0.5, 0.5)}
	var keys := {"name": "crate", "visual": "crate", "shape": shape, "position": Vector3(20, 2, 0), "mass": 5}
	var spawned: TumbleRequest = await client.command({"type": "spawn", "body": keys}).answered
	var landed := await event_of(TumbleEvent.Kind.CONTACT_BEGIN, spawned.body_id)
	check(landed.speed > 4 and landed.speed < 7, "the crate lands")  # A fall of 1.5 m ends at 5.4 m/s.
	var crate := client.get_body(spawned.body_id)
	check(crate.model is Marker3D and near(crate.mass, 5), "its visual chooses its scene")
	await until(func() -> bool: return near(crate.position.y, 0.5) and crate.get_velocity().length() < 0.1, "it rests")

	var hit: TumbleRequest = await client.ray_cast(Vector3(20, 5, 0), Vector3(20, -5, 0)).answered
	check(hit.body_id == crate.id and near(hit.point.y, 1) and near(hit.normal.y, 1), "a ray hits it")
	client.command({"type": "set", "body": crate, "tag": "red"})
	await crate.changed
	check(crate.tag == "red", "its tag changes")
	client.command({"type": "despawn", "body": crate})
	await until(func() -> bool: return "removed crate" in story, "it goes")


func talk() -> void:
	client.send_message("say", "héllo")
	await until(func() -> bool: return "heard Ada: héllo" in story and "said=héllo" in story, "the rules answer")
	var refused: TumbleRequest = await client.send_message("shout").answered
	check("no such topic" in refused.error, "the rules refuse")
	refused = await client.join("nowhere").answered
	check(not refused.error.is_empty(), "a join is refused")


func leave() -> void:
	await client.leave().answered
	await until(func() -> bool: return client.get_bodies().is_empty(), "leaving removes the bodies")
	client.disconnect_from_server()
	var why: Array = await client.closed
	check(why[0] == TumbleClient.CloseReason.LEFT, "closing is told")


func event_of(kind: TumbleEvent.Kind, id: int) -> TumbleEvent:
	var matches := func(event: TumbleEvent) -> bool: return event.kind == kind and id in [event.body_id, event.other_id]
	await until(func() -> bool: return events.any(matches), "an event of kind %d comes" % kind)
	return events[events.find_custom(matches)]


func until(condition: Callable, what: String) -> void:
	var deadline := Time.get_ticks_msec() + 60_000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await process_frame
	check(condition.call(), what)


func near(actual: float, expected: float) -> bool:
	return absf(actual - expected) < 0.1


func check(holds: Variant, what: String) -> void:
	if not holds:
		push_error("it is not true that " + what)
		quit(1)
