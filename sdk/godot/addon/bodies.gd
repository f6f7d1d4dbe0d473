extends RefCounted
## Keeps a client's nodes in step with the bodies and the water that it knows.

const Shapes := preload("shapes.gd")

var by_id: Dictionary[int, TumbleBody] = {}
## The world that the client was last in.
var world := ""

var _client: TumbleClient
var _shapes := Shapes.new()
var _water: Node3D


func _init(client: TumbleClient) -> void:
	_client = client


## Moves the nodes, and removes those of a world that was left. A body with a notice of its own stays until that is
## handled, so that the events before it still have their nodes.
func begin_frame(native: TumbleNative, notices: Array[Dictionary], delta: float) -> void:
	var changes: Dictionary = native.get_changes()
	var moved: Array = changes.moved
	for i in range(0, moved.size(), 4):
		var body: TumbleBody = by_id.get(moved[i])
		if body != null:
			var flags: int = moved[i + 1]
			var position: Vector3 = moved[i + 2]
			var rotation: Quaternion = moved[i + 3]
			body._move(flags, position, rotation, delta)
	if _client.session.world == "":
		_remove_water()
	else:
		world = _client.session.world
	var noticed: Dictionary[int, bool] = {}
	for notice in notices:
		if notice.kind == TumbleNative.NOTICE_BODY_DESPAWNED or notice.kind == TumbleNative.NOTICE_BODY_LEFT_VIEW:
			noticed[notice.body] = true
	for id: int in changes.gone:
		if not noticed.has(id):
			_remove(id)


func handle(native: TumbleNative, notice: Dictionary) -> void:
	var id: int = notice.body
	match notice.kind:
		TumbleNative.NOTICE_BODY_SPAWNED:
			_remove(id)  # Another world may have had the same id.
			_add(native, id)
		TumbleNative.NOTICE_BODY_CHANGED when by_id.has(id):
			var body := by_id[id]
			if body._read():
				_choose_model(body, notice.code != TumbleNative.CHANGE_LABEL)
				body.changed.emit()
		TumbleNative.NOTICE_BODY_DESPAWNED, TumbleNative.NOTICE_BODY_LEFT_VIEW:
			_remove(id)


func show_water(native: TumbleNative) -> void:
	_remove_water()
	if native == null or _client.plain_shapes != TumbleClient.PlainShapes.ALL:
		return
	var fields: Array = JSON.parse_string(str(native.get_water()))
	if not fields.is_empty():
		_water = Shapes.make_water(fields)
		_client.add_child(_water)


func clear() -> void:
	_remove_water()
	for id: int in by_id.keys():
		_remove(id)


func _add(native: TumbleNative, id: int) -> void:
	var body := TumbleBody.new()
	body.id = id
	body.process_mode = Node.PROCESS_MODE_PAUSABLE
	body._native = weakref(native)
	if not body._read():  # It came and went within one poll.
		body.free()
		return
	body.name = body.body_name.validate_node_name()
	by_id[id] = body
	body._listed_in = by_id
	_choose_model(body, true)
	_client.add_child(body)
	_client.body_added.emit(body)


func _remove(id: int) -> void:
	var body: TumbleBody = by_id.get(id)
	by_id.erase(id)
	if body == null:
		return
	_client.body_removed.emit(body)
	body._native = weakref(null)
	if _client.input.body == body:
		_client.input.body = null
	if body.get_parent() != null:
		body.get_parent().remove_child(body)
	body.queue_free()


func _remove_water() -> void:
	if is_instance_valid(_water):
		_water.queue_free()
		_water = null


# A scene's instance is kept for as long as the same scene is chosen, since it may have state.
func _choose_model(body: TumbleBody, edited: bool) -> void:
	for key: String in [body.visual, body.tag]:
		if not key.is_empty() and _client.scenes.has(key):
			var scene := _client.scenes[key]
			if scene == null or scene != body._scene:
				body._set_model(scene.instantiate() if scene != null else null, scene)
			return
	var shown := _client.plain_shapes == TumbleClient.PlainShapes.ALL
	shown = shown or (_client.plain_shapes == TumbleClient.PlainShapes.MOVING and not body.is_static())
	var color := Shapes.color_of(body)
	if not shown or color.a == 0:
		body._set_model(null, null)
	elif edited or body.model == null or body._scene != null:
		body._set_model(_shapes.make(body, color), null)
	else:
		_shapes.paint(body.model, color)
