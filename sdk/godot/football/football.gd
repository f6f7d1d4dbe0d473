extends Node3D
## Plays against `tumble serve --scene football.json`. Another server's address may follow `--` on the command line.

const RUN_SPEED := 5.99  # m/s. The rules refuse more than 6.
const JUMP_SPEED := 6.0
const KICK := 1

@onready var client: TumbleClient = $Client
@onready var camera: Camera3D = $Camera
@onready var you: Label3D = $You
@onready var score: Label = $Score
@onready var news: Label = $News


func _ready() -> void:
	client.polling.connect(_run)
	client.value_changed.connect(_show_score.unbind(2))
	client.message_received.connect(func(_topic: String, text: String) -> void: news.text = text)
	client.closed.connect(func(_reason: int, text: String) -> void: news.text = "%s: %s" % [client.address, text])
	if not OS.get_cmdline_user_args().is_empty():
		client.address = OS.get_cmdline_user_args()[0]
	client.options.player_name = "Godot"
	client.options.token = OS.get_environment("TUMBLE_TOKEN")
	client.options.prediction_radius = 3.0
	client.connect_to_server()


func _process(delta: float) -> void:
	var player := client.get_driven()
	you.visible = player != null
	if player != null:
		you.position = player.position + Vector3(0, 2.4, 0)
		camera.position.x = lerpf(camera.position.x, clampf(player.position.x, -9, 9), 1 - exp(-3 * delta))


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		match (event as InputEventKey).physical_keycode:
			KEY_SPACE:
				client.input.jump(JUMP_SPEED)
			KEY_E:
				client.input.press(KICK)


# Keys are read directly, so that the scene works in a project with any input map.
func _run() -> void:
	var right := _down(KEY_D, KEY_RIGHT) - _down(KEY_A, KEY_LEFT)
	var back := _down(KEY_S, KEY_DOWN) - _down(KEY_W, KEY_UP)
	client.input.move = Vector3(right, 0, back).normalized() * RUN_SPEED
	client.input.aim = client.input.move


func _down(key: Key, other_key: Key) -> float:
	return float(Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other_key))


func _show_score() -> void:
	score.text = "Red %s : %s Blue" % [client.get_value("red"), client.get_value("blue")]
	if client.get_value("phase").ends_with("wins"):
		score.text += ", " + client.get_value("phase")
