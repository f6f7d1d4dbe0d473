-- What shots and grenades do. The control script decides when they are fired.
local clock = require("lib.clock")
local places = require("lib.places")
local common = require("heist.common")
local lives = require("heist.lives")
local stashes = require("heist.stashes")
local walls = require("heist.walls")
local weapons = {}

local layers = common.layers
local shot_damage, shot_impulse = 20, 15 -- health, N s
local fuse_seconds = 1.3
local blast_radius, blast_damage = 4, 140 -- m, and the health that is lost at the centre

function weapons.start()
  state.grenades = {}
end

local function shoot(place, figure, input)
  local point, hit = common.trace_shot(figure, input)
  if not hit then return end
  local target, direction = world.body(hit.body), common.aim(figure, input)
  local victim = places.of(target.owner)
  if victim then
    lives.hurt(victim, shot_damage, place, direction)
  elseif target.tag == "brick" then
    walls.shoot(target, direction)
  elseif target.tag == "door" or target.tag == "crate" then
    world.impulse{body = target.id, impulse = direction * shot_impulse}
  end
  if victim or target.tag == "brick" then world.broadcast("hit", {position = point}) end
end

local function throw_grenade(place, figure, input)
  local body = world.spawn{
    tag = "grenade",
    visual = "heist/props.glb#Grenade",
    data = common.teams[place.team].color,
    shape = {type = "sphere", radius = 0.15},
    position = common.eye(figure),
    velocity = common.aim(figure, input) * common.grenade_speed + vec(0, 2, 0),
    mass = 5, -- Heavy, so that another blast does not fling it far.
    restitution = 0.15,
    rolling_resistance = 1,
    bullet = true,
    layer = layers.debris,
    mask = layers.level | layers.crate,
  }
  state.grenades[body] = {due = clock.after(fuse_seconds), thrower = place}
end

function weapons.input(place, input)
  local memory = world.memory(place.body)
  if memory.shot_at == world.tick() then shoot(place, world.body(place.body), input) end
  if memory.grenade_at == world.tick() then throw_grenade(place, world.body(place.body), input) end
end

-- Damage falls in a straight line to nothing at the blast's radius. Walls and doors give cover.
local function hurt_in_blast(place, position, thrower)
  local figure = world.body(place.body)
  if not figure then return end
  local chest = common.chest(figure)
  local share = 1 - (chest - position):length() / blast_radius
  if share > 0 and common.in_sight(position, chest) then
    lives.hurt(place, math.ceil(blast_damage * share), thrower, chest - position)
  end
end

-- A blast throws everyone about, but hurts only the thrower's rivals.
local function explode(grenade, position)
  local rival = common.teams[grenade.thrower.team].rival
  if state.phase == "play" then
    for _, place in ipairs(places.all(rival)) do hurt_in_blast(place, position, grenade.thrower) end
    stashes.raid(rival, position)
  end
  walls.blast(position)
  -- An impulse that moves a figure would shoot a light body across the yard.
  local heavy, light = layers.red | layers.blue, layers.level | layers.crate | layers.debris
  world.explode{position = position, radius = blast_radius, impulse = 600, cover = true, mask = heavy}
  world.explode{position = position, radius = blast_radius, impulse = 110, cover = true, mask = light}
  world.broadcast("blast", {position = position})
end

function weapons.tick()
  for id, grenade in pairs(state.grenades) do
    if world.tick() >= grenade.due then
      local body = world.body(id)
      state.grenades[id] = nil
      if body then
        world.despawn(id)
        explode(grenade, body.position)
      end
    end
  end
end

return weapons
