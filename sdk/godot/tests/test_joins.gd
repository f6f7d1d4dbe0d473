extends "harness.gd"
## Cuts joins short while a large shape is on its way.


func run() -> void:
	make_client(arguments[0])
	await start()
	await client.send_message("hills").answered
	await cut_short(client.join.bind("main"), "joined again")
	await cut_short(client.leave, "left")

	var slow := client.join("main")
	await client.join("nowhere").answered
	await slow.answered
	check(slow.error.is_empty(), "a join that is refused cuts nothing short")

	await cut_short(client.send_message.bind("move", "next"), "moved to next")
	await until("follows the move", func() -> bool: return client.is_joined() and client.session.world == "next")
	finish()


func cut_short(cut: Callable, cause: String) -> void:
	var answered: Array[TumbleRequest] = []
	var slow := client.join("main")
	var cutting: TumbleRequest = cut.call()
	slow.answered.connect(answered.append, CONNECT_ONE_SHOT)
	cutting.answered.connect(answered.append, CONNECT_ONE_SHOT)
	await until("both requests are answered", func() -> bool: return answered.size() == 2)
	check(cause in slow.error and cutting.error.is_empty(), "only the join fails, with: " + slow.error)
