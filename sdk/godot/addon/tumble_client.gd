class_name TumbleClient
extends Node3D
## A connection to a Tumble server. It keeps a [TumbleBody] as its child for each body in view.
##
## Each frame it sends [member input], moves the bodies and emits its signals, before other nodes are processed.
## Positions in signals and requests are in this node's frame.

## The moment to set [member input], so that it acts in this same frame.
signal polling
## Every body that was in view on joining has its node. It also follows a move to another world.
signal joined(world: String)
## The world was deleted or replaced, or the rules are moving the player. The last two end in [signal joined].
signal world_lost
## The link is lost, and the client is trying to resume. Requests wait for it.
signal interrupted
signal resumed
signal closed(reason: CloseReason, text: String)
signal body_added(body: TumbleBody)
## It was despawned or has left the view. The node is freed at the end of the frame.
signal body_removed(body: TumbleBody)
## Comes once for each event. If it is predicted, [signal event_settled] follows.
signal event_happened(event: TumbleEvent)
## The server has confirmed or withdrawn the predicted event with the same id.
signal event_settled(event: TumbleEvent)
signal message_received(topic: String, data: String)
## It also comes for every key on joining. [param value] is empty if the key is gone.
signal value_changed(key: String, value: String)

enum CloseReason {
	LEFT = TumbleNative.CLOSE_LEFT,
	SERVER_STOPPING = TumbleNative.CLOSE_SERVER_STOPPING,
	SERVER_FULL = TumbleNative.CLOSE_SERVER_FULL,
	TIMED_OUT = TumbleNative.CLOSE_TIMED_OUT,
	TOO_SLOW = TumbleNative.CLOSE_TOO_SLOW,
	PROTOCOL_ERROR = TumbleNative.CLOSE_PROTOCOL_ERROR,
	UNSUPPORTED_VERSION = TumbleNative.CLOSE_UNSUPPORTED_VERSION,
	CONNECTION_LOST = TumbleNative.CLOSE_CONNECTION_LOST,
	REFUSED = TumbleNative.CLOSE_REFUSED,
	KICKED = TumbleNative.CLOSE_KICKED,
}
enum PlainShapes { ALL, MOVING, NONE }

const _Bodies := preload("bodies.gd")
const _Requests := preload("requests.gd")

## HOST, HOST:PORT or [IPv6]:PORT. Empty means the token's servers.
@export var address := "127.0.0.1:7777"
## The world to join on connecting. Empty joins none.
@export var world := "main"
## Whether to connect on entering the tree.
@export var auto_connect := true
@export var options := TumbleOptions.new()
## What to show for a body, by its visual or else its tag. A key with no scene shows nothing.
@export var scenes: Dictionary[String, PackedScene] = {}
## Which of the other bodies are shown as their shapes.
@export var plain_shapes := PlainShapes.ALL

var input := TumbleInput.new()
## The fields of the C API's TumbleSession, such as player, round_trip and prediction_problem. Empty when closed.
var session: Dictionary = {}

var _native: TumbleNative
var _bodies := _Bodies.new(self)
var _requests := _Requests.new()


func _init() -> void:
	process_priority = -100
	process_mode = Node.PROCESS_MODE_ALWAYS  # The server would time out a paused client.
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF


func _ready() -> void:
	if auto_connect:
		connect_to_server()


func _process(delta: float) -> void:
	if _native != null:
		polling.emit()
	if _native != null:
		_poll(delta)


## Starts connecting, in place of any connection that it has. If it returns false, [signal closed] follows.
func connect_to_server() -> bool:
	_drop("the client connected again")
	var native := TumbleNative.new()
	if native.open(address, options._for_connecting()) == null:
		_close.call_deferred(CloseReason.REFUSED, "cannot connect: %s" % native.last_error(), null)
		return false
	_native = native
	if not world.is_empty():
		join(world)
	return true


## Delivers what was sent and says goodbye. [signal closed] follows.
func disconnect_from_server() -> void:
	if _native != null:
		_native.close()


## It is answered once every body in view has its node. It fails if the client is out of that world before then,
## through another join, a leave, a move or the world's end.
func join(world_name: String) -> TumbleRequest:
	return _request(&"join", [world_name, options._for_joining()])


func leave() -> TumbleRequest:
	return _request(&"leave", [])


## The answer's data has "worlds" and "scenes".
func list_worlds() -> TumbleRequest:
	return _request(&"list_worlds", [])


## Creates a world from one of the server's scenes, and does not join it.
func create_match(world_name: String, scene: String) -> TumbleRequest:
	return _request(&"create_match", [{"name": world_name, "scene": scene}])


## Limits what is sent to a sphere, which follows [param body] if there is one. A radius of 0 is the whole world.
func set_view(radius: float, center := Vector3.ZERO, body: TumbleBody = null) -> TumbleRequest:
	return _request(&"set_view", [radius, center, _id_of(body)])


## Any command or query, with a scene file's keys. A value may be a Vector3, a Quaternion or a [TumbleBody].
func command(keys: Dictionary) -> TumbleRequest:
	return _request(&"command", [JSON.stringify(_Requests.to_plain(keys), "", false, true)])


## Meets the bodies where this client is drawing them (lag compensation). A mask of 0 is every layer.
func ray_cast(from: Vector3, to: Vector3, ignore: TumbleBody = null, mask := 0) -> TumbleRequest:
	var ray := {"from": from, "to": to, "ignore": _id_of(ignore), "mask": mask}
	ray["flags"] = TumbleNative.RAY_AS_DRAWN
	return _request(&"ray_cast", [ray])


## To the world's rules.
func send_message(topic: String, data := "") -> TumbleRequest:
	return _request(&"send_message", [topic, data])


func is_joined() -> bool:
	return _has(TumbleNative.SESSION_JOINED)


func is_predicting() -> bool:
	return _has(TumbleNative.SESSION_PREDICTING)


## The body that the input drives, or null.
func get_driven() -> TumbleBody:
	var id: int = session.get("driven", 0)
	return get_body(id)


## Null if it is not in view.
func get_body(id: int) -> TumbleBody:
	return _bodies.by_id.get(id)


## Null if it is not in view.
func find_body(body_name: String) -> TumbleBody:
	var id: int = _read(&"find_body", [body_name], {"id": 0}).id
	return get_body(id)


func get_bodies() -> Array[TumbleBody]:
	return _bodies.by_id.values()


## From the world's key-value state. Empty if there is no such key.
func get_value(key: String) -> String:
	return _read(&"get_value", [key], "")


func get_values() -> Dictionary[String, String]:
	var values: Dictionary[String, String] = {}
	var key: Variant = _read(&"get_key", [0], null)
	while key != null:
		values[key] = get_value(str(key))
		key = _read(&"get_key", [values.size()], null)
	return values


## What the control script keeps for the driven body, predicted. A boolean is 0 or 1, and a missing key is 0.
func get_memory(key: String) -> float:
	return _read(&"find_memory", [key], {"value": 0.0}).value


## Each is a dictionary with the fields of the C API's TumbleJoint.
func get_joints() -> Array:
	return _read(&"get_joints", [], [])


static func _id_of(body: TumbleBody) -> int:
	return body.id if body != null else 0


func _has(flag: int) -> bool:
	return session.get("flags", 0) & flag != 0


func _read(method: StringName, arguments: Array, otherwise: Variant) -> Variant:
	var value: Variant = _native.callv(method, arguments) if _native != null else null
	return otherwise if value == null else value


func _request(method: StringName, arguments: Array) -> TumbleRequest:
	return _requests.send(_native, method, arguments)


func _poll(delta: float) -> void:
	var native := _native
	input._send(native)
	var count: Variant = native.poll(0.0)
	if count == null:
		_close(CloseReason.CONNECTION_LOST, str(native.last_error()), native)
		return
	var notices: Array[Dictionary] = []
	for index: int in count:
		notices.append(native.get_notice(index))
	var before := session
	session = native.get_session()

	# Any handler of a signal may replace the connection.
	_bodies.begin_frame(native, notices, delta)
	for notice in notices:
		if _native == native:
			_handle(notice)
	if _native == native:
		_report_session_changes(before)


func _handle(notice: Dictionary) -> void:
	_requests.answer(notice)
	match notice.kind:
		TumbleNative.NOTICE_CLOSED:
			var reason: CloseReason = notice.code
			_close(reason, str(notice.text), _native)
		TumbleNative.NOTICE_JOINED:
			_bodies.show_water(_native)
			var values := get_values()
			for key in values:
				value_changed.emit(key, values[key])
			joined.emit(notice.name)
		TumbleNative.NOTICE_WATER:
			_bodies.show_water(_native)
		TumbleNative.NOTICE_WORLD_DELETED, TumbleNative.NOTICE_WORLD_REPLACED:
			if notice.kind == TumbleNative.NOTICE_WORLD_REPLACED and notice.name == "":
				join(_bodies.world)
			world_lost.emit()
		TumbleNative.NOTICE_MESSAGE:
			message_received.emit(notice.name, notice.text)
		TumbleNative.NOTICE_VALUE:
			value_changed.emit(notice.name, notice.text)
		TumbleNative.NOTICE_EVENT_CONFIRMED, TumbleNative.NOTICE_EVENT_WITHDRAWN:
			event_settled.emit(TumbleEvent.new(notice, _bodies.by_id))
		_ when notice.event_kind != 0:
			event_happened.emit(TumbleEvent.new(notice, _bodies.by_id))
		_:
			_bodies.handle(_native, notice)


func _report_session_changes(before: Dictionary) -> void:
	for key: String in ["input_refusal", "prediction_problem"]:
		if session[key] != "" and session[key] != before.get(key):
			push_warning("Tumble: %s: %s" % [key.replace("_", " "), session[key]])
	if (before.get("flags", 0) ^ session.flags) & TumbleNative.SESSION_RESUMING:
		(interrupted if _has(TumbleNative.SESSION_RESUMING) else resumed).emit()


func _close(reason: CloseReason, text: String, native: TumbleNative) -> void:
	if reason != CloseReason.LEFT and not closed.has_connections():
		push_error("Tumble: %s: %s" % [address, text])
	if _native == native:
		_drop(text)
	closed.emit(reason, text)


func _drop(why: String) -> void:
	_native = null
	session = {}
	_requests.fail_all(why)
	_bodies.clear()
