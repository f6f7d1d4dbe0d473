-- Boost pads. A pad is a trigger whose `data` is how much boost it gives. Once taken, it is gone for a while.
local clock = require("lib.clock")
local full_boost = require("rally.car").full_boost
local places = require("lib.places")

local pads = {}

local SECONDS_GONE = 6

function pads.collect(trigger, visitor)
  local place = places.of(visitor.owner)
  if not place or state.pads[trigger.id] then return end
  local pad = world.body(trigger.id)
  local boost = world.memory(place.body).boost or 0
  world.set_memory(place.body, "boost", math.min(boost + tonumber(pad.data), full_boost))
  world.set{body = pad.id, enabled = false}
  world.broadcast("pickup", {position = pad.position})
  state.pads[pad.id] = clock.after(SECONDS_GONE)
end

local function restore(pad)
  world.set{body = pad, enabled = true}
  state.pads[pad] = nil
end

function pads.restore_all()
  state.pads = state.pads or {} -- For each pad that is gone, the tick at which it comes back.
  for pad in pairs(state.pads) do restore(pad) end
end

function pads.tick()
  for pad, due in pairs(state.pads) do
    if world.tick() >= due then restore(pad) end
  end
end

return pads
