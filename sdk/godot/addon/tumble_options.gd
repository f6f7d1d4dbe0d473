class_name TumbleOptions
extends Resource
## How a [TumbleClient] connects and joins. Changes take effect the next time that it does.

## For an open server. A token has its own name.
@export var player_name := ""
## Instead of UDP.
@export var tcp := false
## On TCP. A token or [member ca_file] turns it on too.
@export var tls := false
## The certificates to trust, in place of the system's.
@export_file("*.pem", "*.crt") var ca_file := ""
@export_range(0.1, 120, 0.1, "suffix:s") var timeout := 10.0
## 0 is the whole world.
@export_range(0, 1000, 1, "or_greater", "suffix:m") var view_radius := 0.0
## A contact that begins with a smaller impulse gives no event.
@export_range(0, 100, 0.1, "or_greater", "suffix:N s") var min_impulse := 0.0
## Off saves most of a vehicle's bandwidth. Unless it is predicted, its wheels keep the state that they first had.
@export var wheels := true

@export_group("Prediction")
@export var predict := true
## Moving bodies this near the driven one are predicted too. With 0, only what it touches is.
@export_range(0, 50, 0.1, "or_greater", "suffix:m") var prediction_radius := 0.0
## The time in which what is left of a correction falls to 1/e. 0 shows corrections at once.
@export_range(0, 1, 0.01, "suffix:s") var smoothing := 0.1
## By how much bodies that are not predicted trail the snapshots. 0 follows the measured jitter.
@export_range(0, 1, 0.01, "suffix:s") var interpolation_delay := 0.0

@export_group("Simulated link", "simulated_")
@export_range(0, 1, 0.01, "suffix:s") var simulated_round_trip := 0.0
@export_range(0, 1, 0.01, "suffix:s") var simulated_jitter := 0.0
@export_range(0, 1, 0.01) var simulated_loss := 0.0

# Secrets are not exported, so that they are never saved in a scene.
## A connect token in base64, for a server with a key.
var token := ""
## For an open server.
var admin_secret := ""
## A secret of at most 64 bytes, by which an open server knows the player after a restart.
var identity := ""


# The fields of the C API's TumbleOptions.
func _for_connecting() -> Dictionary:
	var flags := TumbleNative.CONNECT_TCP if tcp else 0
	flags |= TumbleNative.CONNECT_TLS if tls else 0
	flags |= TumbleNative.CONNECT_NO_SMOOTHING if smoothing == 0 else 0
	return {
		"flags": flags,
		"name": player_name,
		"token": token.strip_edges(),
		"admin_secret": admin_secret,
		"identity": identity,
		"ca_file": _on_disk(ca_file),
		"timeout": timeout,
		"prediction_radius": prediction_radius,
		"smoothing": smoothing,
		"interpolation_delay": interpolation_delay,
		"simulated_round_trip": simulated_round_trip,
		"simulated_jitter": simulated_jitter,
		"simulated_loss": simulated_loss,
	}


# The fields of the C API's TumbleJoin.
func _for_joining() -> Dictionary:
	var flags := TumbleNative.JOIN_PREDICT if predict else 0
	flags |= 0 if wheels else TumbleNative.JOIN_NO_WHEELS
	return {"flags": flags, "view_radius": view_radius, "min_impulse": min_impulse}


# The library cannot read from an exported game's pack.
static func _on_disk(path: String) -> String:
	if (path.begins_with("res://") or path.begins_with("uid://")) and FileAccess.file_exists(path):
		var copy := "user://tumble_%s.pem" % FileAccess.get_md5(path)
		if FileAccess.file_exists(copy) or DirAccess.copy_absolute(path, copy) == OK:
			path = copy
	return ProjectSettings.globalize_path(path)
