extends RefCounted
## Pairs a client's requests with their answers.


class Pending:
	var request := TumbleRequest.new()
	var method: StringName


var _pending: Dictionary[int, Pending] = {}


## The same value, made only of what JSON has.
static func to_plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return [value.x, value.y, value.z]
		TYPE_QUATERNION:
			return [value.x, value.y, value.z, value.w]
		TYPE_OBJECT when value is TumbleBody:
			return value.id
		TYPE_ARRAY, TYPE_PACKED_VECTOR3_ARRAY:
			var items := []
			for item: Variant in value:
				items.append(to_plain(item))
			return items
		TYPE_DICTIONARY:
			var keys := {}
			for key: Variant in value:
				keys[key] = to_plain(value[key])
			return keys
	return value


func send(native: TumbleNative, method: StringName, arguments: Array) -> TumbleRequest:
	var pending := Pending.new()
	pending.method = method
	var number: Variant = native.callv(method, arguments) if native != null else null
	if number == null:
		_finish.call_deferred(pending, native.last_error() if native != null else "the client is not connected")
	else:
		_pending[number] = pending
	return pending.request


func answer(notice: Dictionary) -> void:
	var number: int = notice.request
	match notice.kind:
		TumbleNative.NOTICE_WORLDS:
			number = _oldest(&"list_worlds")
		TumbleNative.NOTICE_JOINED:
			_fail_joins_up_to(number - 1, "the client joined again")
		TumbleNative.NOTICE_WORLD_DELETED, TumbleNative.NOTICE_WORLD_REPLACED:
			var moved_to: String = notice.name
			_fail_joins_up_to(number, "the player was moved to " + moved_to if moved_to else "the world ended")
		TumbleNative.NOTICE_RESULT when notice.text == "" and _pending.has(number) and _pending[number].method == &"leave":
			_fail_joins_up_to(number, "the client left")
	var pending: Pending = _pending.get(number)
	if pending == null:
		return
	_pending.erase(number)
	var json: String = notice.json
	pending.request.data = {} if json.is_empty() else JSON.parse_string(json)
	pending.request.body_id = notice.body
	pending.request.point = notice.point
	pending.request.normal = notice.normal
	_finish(pending, str(notice.text))


func fail_all(why: String) -> void:
	for pending: Pending in _pending.values():
		pending.request.error = why
		_tell.call_deferred(pending.request)
	_pending.clear()


# A join that is cut short gets no answer of its own.
func _fail_joins_up_to(last: int, cause: String) -> void:
	for number: int in _pending.keys():
		var pending := _pending[number]
		if pending.method == &"join" and number <= last:
			_pending.erase(number)
			pending.request.error = cause + " before all of the world had come"
			_tell.call_deferred(pending.request)


# A list of worlds does not carry its request's number, but lists come in order.
func _oldest(method: StringName) -> int:
	for number in _pending:
		if _pending[number].method == method:
			return number
	return 0


func _finish(pending: Pending, error: String) -> void:
	pending.request.error = error
	if not error.is_empty() and not pending.request.answered.has_connections():
		push_warning("Tumble: %s was refused: %s" % [pending.method, error])
	_tell(pending.request)


func _tell(request: TumbleRequest) -> void:
	request.answered.emit(request)
