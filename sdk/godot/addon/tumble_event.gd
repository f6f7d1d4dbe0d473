class_name TumbleEvent
extends RefCounted
## A contact, a trigger, a broken joint, a body out of bounds, or what a control script emitted.

enum Kind {
	CONTACT_BEGIN = TumbleNative.NOTICE_CONTACT_BEGIN,
	CONTACT_END = TumbleNative.NOTICE_CONTACT_END,
	TRIGGER_ENTER = TumbleNative.NOTICE_TRIGGER_ENTER,
	TRIGGER_EXIT = TumbleNative.NOTICE_TRIGGER_EXIT,
	JOINT_BREAK = TumbleNative.NOTICE_JOINT_BREAK,
	OUT_OF_BOUNDS = TumbleNative.NOTICE_OUT_OF_BOUNDS,
	CONTROL = TumbleNative.NOTICE_CONTROL_EVENT,
}
enum Status {
	UNPREDICTED = TumbleNative.EVENT_UNPREDICTED,  ## It came from the server.
	PREDICTED = TumbleNative.EVENT_PREDICTED,  ## The server has not had it yet.
	CONFIRMED = TumbleNative.EVENT_CONFIRMED,
	WITHDRAWN = TumbleNative.EVENT_WITHDRAWN,
}

var kind: Kind
var status: Status
## The same for a predicted event and for its confirmation or withdrawal.
var id: int
var tick: int
## The older body, or the trigger. Null if it is no longer in view.
var body: TumbleBody
var other: TumbleBody
var body_id: int
var other_id: int
var joint_id: int
var point: Vector3
## From [member body] to [member other].
var normal: Vector3
## Of approach, in m/s.
var speed: float
var impulse: float
## For a control event: "jump", or what the script emitted.
var name: String
var data: String


func _init(notice: Dictionary, bodies: Dictionary[int, TumbleBody]) -> void:
	kind = notice.event_kind
	status = notice.event_status
	id = notice.event_id
	tick = notice.tick
	body_id = notice.body
	other_id = notice.other
	joint_id = notice.joint
	body = bodies.get(body_id)
	other = bodies.get(other_id)
	point = notice.point
	normal = notice.normal
	speed = notice.speed
	impulse = notice.impulse
	name = notice.name
	data = notice.text
