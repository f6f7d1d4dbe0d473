-- Health, being knocked out, and coming back. Health is in a figure's memory, where its player's meter reads it.
local clock = require("lib.clock")
local maths = require("lib.maths")
local places = require("lib.places")
local common = require("heist.common")
local crates = require("heist.crates")
local figures = require("heist.figures")
local viewer = require("heist.viewer")
local lives = {}

local full_health, down_seconds = 100, 3

function lives.spawn(place)
  local body = figures.spawn(place.player, world.markers(place.team .. " start")[place.number], place.team)
  world.set_memory(body, "health", full_health)
  world.set_memory(body, "charge", common.full_charge)
  world.set_memory(body, "frozen_until", state.starts_at)
  viewer.status(place.player, crates.hint)
  return body
end

function lives.is_up(place)
  return not place.back_at and world.body(place.body) ~= nil
end

-- `attacker` is the place of a player who may have left since, and `direction` is the way that the blow travels.
function lives.hurt(place, damage, attacker, direction)
  if not lives.is_up(place) then return end
  local health = math.max(world.memory(place.body).health - damage, 0)
  world.set_memory(place.body, "health", health)
  if health > 0 then return end
  crates.drop(place)
  figures.topple(place.body, maths.level(direction):unit())
  place.back_at = clock.after(down_seconds)
  viewer.status(place.player, attacker.name .. " knocked you out")
  if places.of(attacker.player) then world.send(attacker.player, "knockout", "You knocked out " .. place.name) end
end

-- A figure also comes back if it has fallen out of the world.
function lives.tick()
  for _, place in ipairs(places.all()) do
    if not lives.is_up(place) and world.tick() >= (place.back_at or 0) then
      crates.drop(place)
      if world.body(place.body) then world.despawn(place.body) end
      place.body, place.back_at = lives.spawn(place), nil
    end
  end
end

return lives
