extends "harness.gd"
## Resumes through a relay that is cut, closes, and fails to connect. It also checks which libraries were loaded.

var relay := TCPServer.new()
var ends: Array[StreamPeerTCP] = []
var cut := false


func run() -> void:
	check_libraries()
	relay.listen(0, "127.0.0.1")
	process_frame.connect(forward)
	make_client("127.0.0.1:%d" % relay.get_local_port())
	client.options.tcp = true
	await start()
	var walker := await spawn("walker", Vector3(0, 0, 40))

	cut = true
	await client.interrupted
	var request := client.send_message("echo", "meanwhile")
	cut = false
	await client.resumed
	await until("resumes", func() -> bool: return not request.data.is_empty())
	check(request.error.is_empty(), "a request waits for the link")
	client.input.move = Vector3(4, 0, 0)
	await until("the same node walks on", func() -> bool: return walker.position.x > 2)

	client.disconnect_from_server()
	var why: Array = await client.closed
	check(why[0] == TumbleClient.CloseReason.LEFT and client.get_bodies().is_empty(), "closes")
	var late: TumbleRequest = await client.send_message("echo").answered
	check("not connected" in late.error, "and then refuses requests")

	client.options.token = "not a token"
	check(not client.connect_to_server(), "refuses a bad token")
	why = await client.closed
	check("token" in why[1], "with: %s" % why[1])
	finish()


# `ends` has each accepted connection, followed by its connection to the server.
func forward() -> void:
	if cut:
		ends.clear()
		return
	if relay.is_connection_available():
		var onward := StreamPeerTCP.new()
		onward.connect_to_host("127.0.0.1", arguments[0].get_slice(":", 1).to_int())
		ends.append_array([relay.take_connection(), onward])
	for end in ends:
		end.poll()
	for i in ends.size():
		if is_up(ends[i]) and is_up(ends[i ^ 1]) and ends[i].get_available_bytes() > 0:
			var bytes: PackedByteArray = ends[i].get_data(ends[i].get_available_bytes())[1]
			ends[i ^ 1].put_data(bytes)


func is_up(end: StreamPeerTCP) -> bool:
	return end.get_status() == StreamPeerTCP.STATUS_CONNECTED


func check_libraries() -> void:
	var maps := FileAccess.open("/proc/self/maps", FileAccess.READ)
	var loaded := ""
	while not maps.eof_reached():
		loaded += maps.get_line()
	for file in DirAccess.get_files_at("res://addons/tumble/bin/linux"):
		check("addons/tumble/bin/linux/" + file in loaded, "loads its own " + file)
