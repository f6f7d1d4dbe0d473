-- Crates: where they appear, and how they are picked up, carried and thrown.
--
-- A crate's tag is "crate" while it is loose and "load" while it is carried. Its data is its worth in points.
-- A carrier's place has `load`, with the ids of the `crate` and of the `joint` that holds it overhead.
local clock = require("lib.clock")
local common = require("heist.common")
local figures = require("heist.figures")
local viewer = require("heist.viewer")
local crates = {}

crates.hint = "Walk into a crate in the bank to pick it up"

local layers = common.layers
local shape = {type = "box", half_extents = {0.35, 0.35, 0.35}}
local loose_mask = layers.level | layers.crate | layers.red | layers.blue | layers.debris
local hands = {type = "sphere", radius = 0.75} -- What this touches is within reach, when it is at the waist.
local waist, overhead = vec(0, 0.6, 0), vec(0, 2.2, 0)
local highest_reach = 2                        -- m above the ground
local throw_speed = 7                          -- m/s
local restock_seconds, fumble_seconds = 8, 0.7

function crates.spawn(points, position, velocity)
  return world.spawn{
    tag = "crate",
    data = tostring(points),
    visual = points > 1 and "heist/props.glb#Gold" or "heist/props.glb#Crate",
    shape = shape,
    position = position,
    velocity = velocity,
    mass = 10,
    layer = layers.crate,
    mask = loose_mask,
  }
end

function crates.points(crate)
  return tonumber(crate.data)
end

-- Each shelf has one crate in play at a time, and is restocked some seconds after that has gone.
local function restock(shelf)
  local crate = shelf.crate and world.body(shelf.crate)
  if crate then
    local out_of_reach = crate.tag == "crate" and crate.asleep and crate.position.y > highest_reach
    if out_of_reach then world.despawn(crate.id) end
  elseif shelf.crate then
    shelf.crate, shelf.due = nil, clock.after(restock_seconds)
  elseif world.tick() >= shelf.due then
    shelf.crate = crates.spawn(shelf.points, shelf.position)
  end
end

function crates.tick()
  for _, shelf in ipairs(state.shelves) do restock(shelf) end
end

function crates.start()
  state.shelves = {}
  for index, marker in ipairs(world.markers("shelf")) do
    state.shelves[index] = {position = marker.position, points = json.decode(marker.data).points, due = 0}
  end
  crates.tick()
end

local function lift(place, figure, crate)
  local position = figure.position + overhead
  world.set{body = crate.id, tag = "load", mask = layers.level, position = position, rotation = figure.rotation,
            velocity = figure.velocity, angular_velocity = {0, 0, 0}}
  local joint = world.add_joint{type = "fixed", a = crate.id, b = figure.id, anchor = position}
  place.load = {crate = crate.id, joint = joint}
  world.set{body = figure.id, visual = figures.carrying}
  world.set_memory(figure.id, "load", crates.points(crate))
  viewer.status(place.player, "Carry it to your stash: follow the arrow to the beam")
end

local function has_headroom(figure)
  local above = {shape = shape, position = figure.position + overhead, rotation = figure.rotation, mask = layers.level}
  return not common.is_crouching(figure) and #world.overlap(above).bodies == 0
end

-- A figure with empty hands picks up a crate that it walks into.
function crates.pick_up(place)
  if place.load and not world.body(place.load.crate) then crates.drop(place) end
  if place.load or world.tick() < (place.fumbles_until or 0) then return end
  local figure = world.body(place.body)
  local centre = figure.position + waist
  for _, id in ipairs(world.overlap{shape = hands, position = centre, mask = layers.crate}.bodies) do
    local crate = world.body(id)
    if crate.tag == "crate" and common.in_sight(centre, crate.position) and has_headroom(figure) then
      return lift(place, figure, crate)
    end
  end
end

-- Lets go of the place's crate, if it has one. Either body may have gone, and has then taken the joint with it.
function crates.drop(place, velocity)
  if not place.load then return end
  local crate, figure = world.body(place.load.crate), world.body(place.body)
  if crate and figure then world.remove_joint(place.load.joint) end
  if crate then world.set{body = crate.id, tag = "crate", mask = loose_mask, velocity = velocity} end
  if figure then
    world.set{body = figure.id, visual = figures.armed}
    world.set_memory(figure.id, "load", nil)
  end
  place.load, place.fumbles_until = nil, clock.after(fumble_seconds)
  viewer.status(place.player, crates.hint)
end

function crates.throw(place, input)
  crates.drop(place, common.aim(world.body(place.body), input) * throw_speed + vec(0, 2, 0))
end

return crates
