-- What the rules, the control script and the bots must agree on. Clients are sent this file, so it holds no secrets.
local common = {}

common.buttons = {shoot = 1, grenade = 2, crouch = 4, throw = 8}

-- The level and its doors have the default layer, 1.
local layers = {level = 1, red = 2, blue = 4, crate = 8, debris = 16}
common.layers = layers

common.teams = {
  red = {name = "Red", color = "#ff4d4d", rival = "blue"},
  blue = {name = "Blue", color = "#3d9bff", rival = "red"},
}

common.run_speed = 6      -- m/s
common.grenade_speed = 13 -- m/s
common.full_charge = 100  -- A grenade is ready when the memory's `charge` has reached this.

local radius, range = 0.35, 45 -- m

local function capsule(height)
  return {type = "capsule", start = {0, radius, 0}, ["end"] = {0, height - radius, 0}, radius = radius}
end

common.standing, common.crouching = capsule(1.8), capsule(1)

function common.is_crouching(body)
  return body.shape["end"].y < 1
end

-- The viewer aims from the centre of the capsule's upper end.
function common.eye(body)
  return body.position + body.shape["end"]
end

function common.chest(body)
  return body.position + body.shape["end"] * 0.75
end

-- The unit vector that a player aims along. With no aim, it is the way that the figure faces.
function common.aim(body, input)
  return input.aim:length() > 0 and input.aim:unit() or body.rotation * vec(0, 0, -1)
end

-- The mask of what stops a team's figures and their shots. Team-mates do not.
function common.solid_to(team)
  return layers.level | layers.crate | layers[common.teams[team].rival]
end

-- Gives where a shot ends, and its hit if it has one. It meets bodies where the shooter saw them: lag compensation.
function common.trace_shot(body, input)
  local from = common.eye(body)
  local to = from + common.aim(body, input) * range
  local hit = world.ray_cast{from = from, to = to, mask = common.solid_to(body.tag), moment = input.moment}.hit
  return hit and hit.point or to, hit
end

-- Whether no wall or door is between two points.
function common.in_sight(from, to)
  return not world.ray_cast{from = from, to = to, mask = layers.level}.hit
end

return common
