class_name TumbleInput
extends RefCounted
## A player's input. Its properties hold until they are changed, and [method jump] and [method press] act once.

## A character's velocity in m/s, or the force on a dynamic body in N. For a vehicle, call [method steer].
var move := Vector3.ZERO
## Any vector, for the rules.
var aim := Vector3.ZERO
## One bit for each of 32 buttons that is down.
var held := 0
## Each from -1 to 1, for the rules.
var axes := Vector4.ZERO
## The body to drive. Null is the player's own character, or else its vehicle.
var body: TumbleBody

var _jump := 0.0
var _pressed := 0


## [param speed] is upward, in m/s.
func jump(speed: float) -> void:
	_jump = speed


## [param buttons] has one bit for each button.
func press(buttons: int) -> void:
	_pressed |= buttons


## Sets [member move] for a vehicle. The first two are from -1 to 1, and [param brake] is from 0 to 1.
func steer(throttle: float, right: float, brake := 0.0, handbrake := false) -> void:
	move = Vector3(right, -1.0 if handbrake else brake, -throttle)


# The client calls this before each poll.
func _send(native: TumbleNative) -> void:
	var fields := {"move": move, "aim": aim, "held": held, "axes": axes, "jump": _jump, "pressed": _pressed}
	fields["body"] = body.id if is_instance_valid(body) else 0
	native.set_input(fields)
	_jump = 0.0
	_pressed = 0
