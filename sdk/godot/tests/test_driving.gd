extends "harness.gd"
## Drives a character and a car with prediction, over a simulated round trip of 200 ms.


func run() -> void:
	make_client(arguments[0])
	client.options.simulated_round_trip = 0.2
	await start()
	await walk()
	await drive()
	finish()


func walk() -> void:
	var walker := await spawn("walker", Vector3.ZERO)
	await until("predicts the walker", func() -> bool: return client.get_driven() == walker and walker.is_predicted())
	var began: float = client.session.input_tick
	client.input.move = Vector3(4, 0, 0)
	await until("walks", func() -> bool: return walker.position.x > 1)
	# In ticks, so that a busy machine does not matter. Without prediction it would trail by the round trip, 0.8 m.
	var lag: float = 4 * (client.session.input_tick - began) / 60 - walker.position.x
	check(absf(lag) < 0.3, "is drawn %.2f m from where its input puts it" % lag)

	var ring := client.find_body("ring")
	await until("enters the ring", func() -> bool: return first_event(TumbleEvent.Kind.TRIGGER_ENTER, ring) != null)
	var entered := first_event(TumbleEvent.Kind.TRIGGER_ENTER, ring)
	check(entered.status == TumbleEvent.Status.PREDICTED and entered.other == walker, "the event is predicted")
	var confirms := func(event: TumbleEvent) -> bool:
		return event.id == entered.id and event.status == TumbleEvent.Status.CONFIRMED
	await until("and then confirmed", func() -> bool: return settled.any(confirms))

	client.input.move = Vector3.ZERO
	client.input.jump(5)
	await until("jumps", func() -> bool: return first_event(TumbleEvent.Kind.CONTROL, walker) != null)
	check(first_event(TumbleEvent.Kind.CONTROL, walker).name == "jump", "the control event is a jump")


func drive() -> void:
	var car := await spawn("car", Vector3(30, 1, 30))
	client.input.body = car
	await until("predicts the car", func() -> bool: return client.get_driven() == car and car.is_predicted())
	client.input.steer(1, 0)
	await until("drives forward", func() -> bool: return car.position.z < 27)
	var front: Node3D = car.model.get_node("Wheel0")
	check(absf(front.global_position.y - 0.35) < 0.03, "a wheel's centre is its radius above the floor")
	var top := front.basis.inverse() * Vector3.UP
	await process_frame
	check((front.basis * top).z < 0, "its top rolls forward")
	client.input.steer(0.3, 1)
	await until("steers right", func() -> bool: return front.basis.x.z > sin(0.3))
	await until("turns right", func() -> bool: return car.position.x > 31 and car.is_predicted())
