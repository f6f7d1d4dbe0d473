extends "harness.gd"
## Scores in the football scene, by keyboard, on a server with a key. A second argument is where to save a screenshot.


func run() -> void:
	var game := (load("res://addons/tumble/football/football.tscn") as PackedScene).instantiate()
	root.add_child(game)
	client = game.get_node("Client")
	var score: Label = game.get_node("Score")
	await until("predicts its player", client.is_predicting)
	check(score.text == "Red 0 : 0 Blue", "shows the score")
	var ball := client.find_body("ball")
	check(ball.model.name == "Ball", "shows the ball's scene")

	await until("the ball rests", func() -> bool: return ball.position.y < 0.41 and ball.get_velocity().length() < 0.1)
	press(KEY_D, true)
	process_frame.connect(kick)
	await until("scores", func() -> bool: return score.text == "Red 1 : 0 Blue")
	press(KEY_D, false)
	if arguments.size() > 1:
		await screenshot(arguments[1])
	finish()


func kick() -> void:
	press(KEY_E, true)
	press(KEY_E, false)


func press(key: Key, down: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = down
	Input.parse_input_event(event)
