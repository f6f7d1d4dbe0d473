extends "harness.gd"
## Is moved by the rules to a world whose level export_level.gd made, and plays there.

## The height of each body's top, by where it stands on the line z = -4.
const TOPS: Dictionary[int, float] = {-8: 0.0, -4: 3.0, -2: 4.0, 0: 1.25, 2: 1.5, 4: 2.5, 7: 2.0, 10: 3.5}


func run() -> void:
	make_client(arguments[0])
	await start()
	client.send_message("move", "arena")
	check(await client.joined == "arena", "follows a move to another world")
	check(not client.has_node("floor") and client.get_value("place") == "", "and leaves the old one behind")
	var is_current := func(body: TumbleBody) -> bool: return body.get_state().name == body.body_name
	check(client.get_bodies().all(is_current), "no node is left over under a reused id")

	for x in TOPS:
		var hit: TumbleRequest = await client.ray_cast(Vector3(x, 9, -4), Vector3(x, -1, -4)).answered
		check(absf(hit.point.y - TOPS[x]) < 0.001, "%s is %.2f m high" % [hit.data.body, hit.point.y])
	var crate := client.find_body("Crate")
	check(crate.mass == 7, "the rigid body has its mass")
	await until("and falls to the ground", func() -> bool: return absf(crate.position.y - 0.5) < 0.01)

	await until("predicts the player", client.is_predicting)
	check(client.get_driven().position.distance_to(Vector3(1, 0, 2)) < 0.05, "who stands at the marker")
	client.input.move = Vector3(4, 0, 0)
	var finishes := func(event: TumbleEvent) -> bool:
		var enters := event.kind == TumbleEvent.Kind.TRIGGER_ENTER and event.other == client.get_driven()
		return enters and event.body.tag == "finish"
	await until("and walks into the trigger", func() -> bool: return events.any(finishes))
	finish()
