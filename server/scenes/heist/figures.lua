-- The players' bodies.
local common = require("heist.common")
local figures = {}

figures.armed, figures.carrying = "heist/props.glb#Robber", "heist/props.glb#Carrier"

local layers = common.layers
local guest = {color = "#e8c55a"}

-- Spawns a player's figure at a marker. With no team it is a guest of the lobby, who walks through other guests.
function figures.spawn(player, marker, team)
  return world.spawn({
    tag = team or "guest",
    data = (common.teams[team] or guest).color,
    visual = figures.armed,
    shape = common.standing,
    position = marker.position,
    rotation = marker.rotation,
    layer = layers[team or "debris"],
    mask = team and common.solid_to(team) or layers.level,
    -- Only a pushable character carries what is joined to it.
    character = {pushable = true, acceleration = 50, braking = 50, air_control = 0.3},
  }, player)
end

-- Makes a figure go limp, and topples it along `direction`.
function figures.topple(id, direction)
  local head = common.eye(world.body(id))
  world.set{body = id, motion = "dynamic", layer = layers.debris, mask = layers.level, angular_damping = 3}
  world.impulse{body = id, impulse = direction * 150, point = head}
end

return figures
