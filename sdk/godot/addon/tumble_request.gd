class_name TumbleRequest
extends RefCounted
## A request to the server, and then its answer.
##
## [code]var hit: TumbleRequest = await client.ray_cast(a, b).answered[/code]

## Comes once, even if the connection closes. If nothing waits for it, a refusal is logged as a warning.
signal answered(request: TumbleRequest)

## Why it was refused, or empty.
var error := ""
## The body that was spawned or hit, or 0.
var body_id := 0
## Of a hit.
var point := Vector3.ZERO
var normal := Vector3.ZERO
## The whole answer, as [code]tumble simulate[/code] prints a result.
var data: Dictionary = {}
