-- Gives each place its car, and puts the cars on their kick-off spots.
local pitch = require("rally.pitch")
local places = require("lib.places")

local cars = {}

local KICK_OFF_BOOST = 50

local function name_of(place)
  return place.team .. " " .. place.number
end

-- The level has a marker for each place.
local function put_on_spot(car, place)
  local spot = world.marker(name_of(place))
  world.set{body = car, position = spot.position, rotation = spot.rotation}
  world.set{body = car, velocity = {0, 0, 0}, angular_velocity = {0, 0, 0}}
  world.set_memory(car, "boost", KICK_OFF_BOOST)
  world.set_memory(car, "flip", nil)
end

function cars.spawn(place)
  local car = world.spawn_prefab{prefab = "car", name = name_of(place)}.body
  world.set{body = car, owner = place.player, tag = place.team, data = pitch.teams[place.team].colour}
  put_on_spot(car, place)
  world.send(place.player, "status", "You drive for " .. place.team)
  return car
end

function cars.line_up()
  for _, place in ipairs(places.all()) do put_on_spot(place.body, place) end
end

return cars
