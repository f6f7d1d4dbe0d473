extends RefCounted
## Pairs a client's requests with their answers.


class Pending:
	var request := TumbleRequest.new()
	var method: StringName
	var answer_kind: int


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


func send(native: TumbleNative, method: StringName, arguments: Array, answer_kind: int) -> TumbleRequest:
	var pending := Pending.new()
	pending.method = method
	pending.answer_kind = answer_kind
	var number: Variant = native.callv(method, arguments) if native != null else null
	if number == null:
		_finish.call_deferred(pending, native.last_error() if native != null else "the client is not connected")
	else:
		_pending[number] = pending
	return pending.request


func answer(notice: Dictionary) -> void:
	var number: int = notice.request
	if notice.kind == TumbleNative.NOTICE_JOINED or notice.kind == TumbleNative.NOTICE_WORLDS:
		number = _oldest_waiting_for(notice.kind)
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


# Only results carry their request's number. The other answers come in order.
func _oldest_waiting_for(kind: Variant) -> int:
	for number in _pending:
		if _pending[number].answer_kind == kind:
			return number
	return 0


func _finish(pending: Pending, error: String) -> void:
	pending.request.error = error
	if not error.is_empty() and not pending.request.answered.has_connections():
		push_warning("Tumble: %s was refused: %s" % [pending.method, error])
	_tell(pending.request)


func _tell(request: TumbleRequest) -> void:
	request.answered.emit(request)
