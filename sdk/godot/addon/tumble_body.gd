class_name TumbleBody
extends Node3D
## One of the server's bodies, at its predicted or interpolated pose. [TumbleClient] makes, moves and frees it.
##
## Its properties are for reading. To change the body, send a command.

## Its tag, data, shape or another key has changed.
signal changed

var id := 0
## As the server has it. The node's own name lacks the characters that Godot forbids.
var body_name := ""
var tag := ""
var data := ""
var visual := ""
## The player who owns it. 0 is the server.
var owner_id := 0
var mass := 0.0
## The child that shows it: an instance of its scene, a plain shape, or null.
var model: Node

var _flags := 0
var _motion := 0
var _native: WeakRef = weakref(null)
var _listed_in: Dictionary = {}
var _scene: PackedScene
var _wheels: Array[_Wheel] = []


class _Wheel:
	var index: int
	var node: Node3D
	var from_body: Transform3D  # From the body's frame to that of the node's parent.
	var rest: Basis  # In the body's frame.
	var angle := 0.0


# A game may free the node of a body that it has no use for.
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _listed_in.get(id) == self:
		_listed_in.erase(id)


func is_static() -> bool:
	return _motion == TumbleNative.MOTION_STATIC


func is_predicted() -> bool:
	return _flags & TumbleNative.BODY_PREDICTED != 0


func is_grounded() -> bool:
	return _flags & TumbleNative.BODY_GROUNDED != 0


func is_trigger() -> bool:
	return _flags & TumbleNative.BODY_TRIGGER != 0


func is_vehicle() -> bool:
	return _flags & TumbleNative.BODY_VEHICLE != 0


func get_velocity() -> Vector3:
	return get_state().get("velocity", Vector3.ZERO)


## The fields of the C API's TumbleBody, such as angular_velocity and correction. Empty once the body is gone.
func get_state() -> Dictionary:
	return _ask(&"get_body", {})


## The gear, rpm and forward of a vehicle, or else empty.
func get_vehicle() -> Dictionary:
	return _ask(&"get_vehicle", {})


## Each is a dictionary with the fields of the C API's TumbleWheel, such as slip.
func get_wheels() -> Array:
	return _ask(&"get_wheels", [])


## As a scene file has it. A large shape is empty until [signal changed].
func get_shape_json() -> String:
	return _ask(&"get_shape", "")


func _ask(method: StringName, otherwise: Variant) -> Variant:
	var native: TumbleNative = _native.get_ref()
	var value: Variant = native.call(method, id) if native != null else null
	return otherwise if value == null else value


# False if the body is gone.
func _read() -> bool:
	var state := get_state()
	if state.is_empty():
		return false
	body_name = state.name
	tag = state.tag
	data = state.data
	visual = state.visual
	owner_id = state.owner
	mass = state.mass
	_motion = state.motion
	var flags: int = state.flags
	var at: Vector3 = state.position
	var turn: Quaternion = state.rotation
	_move(flags, at, turn, 0.0)
	return true


func _move(flags: int, at: Vector3, turn: Quaternion, delta: float) -> void:
	if (flags ^ _flags) & TumbleNative.BODY_DISABLED:
		visible = flags & TumbleNative.BODY_DISABLED == 0
	_flags = flags
	transform = Transform3D(Basis(turn), at)
	if not _wheels.is_empty():
		_move_wheels(delta)


func _set_model(new_model: Node, scene: PackedScene) -> void:
	if is_instance_valid(model):
		remove_child(model)
		model.queue_free()
	model = new_model
	_scene = scene
	_wheels.clear()
	if model == null:
		return
	for node: Node3D in model.find_children("Wheel*", "Node3D", true, false):
		var number := node.name.trim_prefix("Wheel")
		if number.is_valid_int():
			_wheels.append(_make_wheel(node, number.to_int()))
	_move_wheels(0.0)
	add_child(model)


func _make_wheel(node: Node3D, index: int) -> _Wheel:
	var to_body := Transform3D.IDENTITY
	var above := node.get_parent() as Node3D
	while above != null:
		to_body = above.transform * to_body
		above = above.get_parent() as Node3D
	var wheel := _Wheel.new()
	wheel.index = index
	wheel.node = node
	wheel.from_body = to_body.affine_inverse()
	wheel.rest = to_body.basis * node.basis
	return wheel


func _move_wheels(delta: float) -> void:
	if not is_vehicle():
		return
	var states := get_wheels()
	var forward: Vector3 = get_vehicle().get("forward", Vector3.FORWARD)
	var axle := Vector3.UP.cross(forward).normalized()
	for wheel in _wheels:
		if wheel.index < states.size() and is_instance_valid(wheel.node):
			var state: Dictionary = states[wheel.index]
			var spin: float = state.spin
			var steer: float = state.steer
			var center: Vector3 = state.position
			wheel.angle = fmod(wheel.angle + spin * delta, TAU)
			var turn := Basis(Vector3.UP, steer) * Basis(axle, wheel.angle) * wheel.rest
			wheel.node.transform = wheel.from_body * Transform3D(turn, center)
