-- How a runner moves. Clients run this too, so it answers a key at once.
-- Belts, ice, platforms and floating need no code here, since the engine's character knows them.
local layers = require("course.layers")
local maths = require("lib.maths")
local moves = require("course.moves")

local leeway = 6        -- ticks by which a jump may come too early or too late, and still count
local winded_ticks = 20 -- for which a shove halves the speed of whoever gave it
local leap_speed = 9.5  -- m/s, out of the water, which holds a jump back

local function in_water(body)
  local point = {type = "sphere", radius = 0.05}
  return #world.overlap{shape = point, position = body.position, mask = layers.water, triggers = true}.bodies > 0
end

local function count_down(ticks)
  return math.max((ticks or 0) - 1, 0)
end

-- Gives the speed of a jump from the ground, or 0. A jump from water, or from just past an edge, is an impulse instead.
local function jump(body, input, memory, swimming)
  local supported = body.grounded or (swimming and math.abs(body.velocity.y) < 1.5)
  memory.wants_jump = input.jump > 0 and leeway or count_down(memory.wants_jump)
  memory.may_jump = supported and leeway or count_down(memory.may_jump)
  if memory.wants_jump == 0 or memory.may_jump == 0 then return 0 end
  memory.wants_jump, memory.may_jump = 0, 0
  if body.grounded then return moves.jump_speed end
  local speed = memory.wet and leap_speed or moves.jump_speed
  world.impulse{body = body.id, impulse = {0, moves.mass * math.max(speed - body.velocity.y, 0), 0}}
  return 0
end

-- A shove uses up the charge. The rules see that, and push whoever is in the way.
local function shove(input, memory, allowed)
  memory.charge = math.min((memory.charge or moves.shove_ticks) + 1, moves.shove_ticks)
  if not allowed or input.pressed & moves.shove_button == 0 or memory.charge < moves.shove_ticks then return end
  memory.charge = 0
  world.emit("shove", {position = maths.level(input.aim):unit() * 0.7 + vec(0, 0.9, 0)})
end

function control(body, input, memory)
  if not body.character then return end -- A client may ask to drive a limb of its ragdoll.

  -- Clients know the tick of the start beforehand, so they predict it, and a slow link is no handicap.
  local started = world.tick() >= tonumber(world.value("start_tick") or 0)
  shove(input, memory, started)

  -- A swimmer is slow until it stands again, so hopping through the water gains nothing.
  local swimming = in_water(body)
  memory.wet = not body.grounded and (swimming or memory.wet == true)
  local speed = memory.wet and moves.swim_speed or moves.run_speed
  if (memory.charge or winded_ticks) < winded_ticks then speed = speed / 2 end

  local velocity = maths.limit(maths.level(input.move), started and speed or 0)
  world.move{body = body.id, velocity = velocity, jump = jump(body, input, memory, swimming)}
end
