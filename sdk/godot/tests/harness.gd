extends SceneTree
## Runs `run()`, and prints "passed" if it reaches `finish()` with no check failed.

const PATIENCE_MS := 30_000

var arguments := OS.get_cmdline_user_args()
var client: TumbleClient
var events: Array[TumbleEvent] = []
var settled: Array[TumbleEvent] = []

var _failed := false


func _initialize() -> void:
	Engine.max_fps = 90
	run.call_deferred()


func run() -> void:
	pass


func finish() -> void:
	print("failed" if _failed else "passed")
	quit(int(_failed))


func check(holds: Variant, what: String) -> void:
	print("  %s  %s" % ["ok" if holds else "FAILED", what])
	_failed = _failed or not holds


func until(what: String, condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MS
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await process_frame
	check(condition.call(), what)
	if _failed:
		finish()


## It connects with `start()`.
func make_client(address: String) -> void:
	client = TumbleClient.new()
	client.address = address
	client.event_happened.connect(events.append)
	client.event_settled.connect(settled.append)


func start() -> void:
	root.add_child(client)
	await until("joins", client.is_joined)


func spawn(prefab: String, at: Vector3) -> TumbleBody:
	var spawned := client.command({"type": "spawn_prefab", "prefab": prefab, "position": at})
	await spawned.answered
	await until("spawns a " + prefab, func() -> bool: return client.get_body(spawned.body_id) != null)
	return client.get_body(spawned.body_id)


func first_event(kind: TumbleEvent.Kind, body: TumbleBody) -> TumbleEvent:
	for event in events:
		if event.kind == kind and body.id in [event.body_id, event.other_id]:
			return event
	return null


func screenshot(path: String) -> void:
	await RenderingServer.frame_post_draw
	check(root.get_texture().get_image().save_png(path) == OK, "saves " + path)
