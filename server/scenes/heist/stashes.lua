-- Each team's stash, and so the score. A stash is at one of the team's hideouts, drawn from the match's seed.
--
-- Where it is stays on the server and with that team: its bodies are `visible_to` the team alone, the hideouts are in a
-- level that is not served, and no value or message has its position.
local maths = require("lib.maths")
local places = require("lib.places")
local common = require("heist.common")
local crates = require("heist.crates")
local stashes = {}

local radius = 2      -- m. A crate that comes this near is stashed.
local height = 3.5    -- m. Above this it flies over.
local raid_radius = 4 -- m. A rival's grenade that goes off this near knocks a crate out.
local loot_size = 0.5 -- m. Stashed crates are piled up at this size.

-- A hidden body still collides, which would give it away. With no layer it touches nothing.
local function spawn_hidden(team, body)
  body.motion, body.layer, body.mask = "static", 0, 0
  body.shape = {type = "sphere", radius = loot_size / 2}
  body.visible_to = {teams = {team}}
  return world.spawn(body)
end

function stashes.points(team)
  local sum = 0
  for _, loot in ipairs(state.stashes[team].loot) do sum = sum + loot.points end
  return sum
end

function stashes.start()
  state.stashes = {}
  for team, about in pairs(common.teams) do
    local hideouts = world.markers(team .. " hideout")
    local position = hideouts[math.random(#hideouts)].position
    spawn_hidden(team, {tag = "stash", data = about.color, visual = "heist/props.glb#Stash", position = position})
    state.stashes[team] = {position = position, loot = {}}
    world.set_value(team, 0)
  end
end

local function take_in(team, crate)
  local stash = state.stashes[team]
  local count, points = #stash.loot, crates.points(crate)
  local offset = vec(count % 3 - 1, count // 9 + 0.5, count // 3 % 3 - 1) * loot_size
  local visual = crate.visual:gsub("#", "?scale=0.7#")
  world.despawn(crate.id)
  local body = spawn_hidden(team, {tag = "loot", visual = visual, position = stash.position + offset})
  table.insert(stash.loot, {points = points, body = body})
  world.set_value(team, stashes.points(team))
  if points > 1 then world.broadcast("score", common.teams[team].name .. " got away with gold") end
end

local function is_within(team, position, distance)
  return position.y < height and maths.level(position - state.stashes[team].position):length() < distance
end

-- A stash takes its own team's loads, and any loose crate, so a throw counts too.
function stashes.tick()
  for _, place in ipairs(places.all()) do
    local load = place.load and world.body(place.load.crate)
    if load and is_within(place.team, load.position, radius) then crates.drop(place) end
  end
  for _, id in ipairs(world.bodies("crate")) do
    local crate = world.body(id)
    for team in pairs(state.stashes) do
      if is_within(team, crate.position, radius) then take_in(team, crate) end
    end
  end
end

-- A rival's grenade has gone off at `position`. If that is near the team's stash, the newest crate flies out.
function stashes.raid(team, position)
  local stash = state.stashes[team]
  if #stash.loot == 0 or not is_within(team, position, raid_radius) then return end
  local loot = table.remove(stash.loot)
  if world.body(loot.body) then world.despawn(loot.body) end
  -- It appears at the blast, which everyone has seen, and flies toward the team's start.
  local inward = maths.level(world.markers(team .. " start")[1].position - position):unit()
  crates.spawn(loot.points, vec(position.x, height + 0.5, position.z), inward * 7 + vec(0, 5, 0))
  world.set_value(team, stashes.points(team))
  world.broadcast("raid", common.teams[team].name .. "'s stash was raided")
end

return stashes
