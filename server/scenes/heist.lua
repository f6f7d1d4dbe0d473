-- Heist. A world of this scene is a lobby or a match, and this file passes each call on to the one that it is.
local modes = {lobby = require("heist.lobby"), match = require("heist.match")}

local defaults = {
  mode = "lobby",
  wait = 8,      -- Seconds in the lobby before a match starts.
  seconds = 150, -- The length of a match.
  team_size = 3,
  bots = true,   -- Whether bots take the empty places.
}

local function check_range(params, key, low, high)
  local value = params[key]
  local fits = type(value) == "number" and value >= low and value <= high
  assert(fits, ("params.%s must be from %d to %d"):format(key, low, high))
end

function rules.start(params)
  for key, value in pairs(defaults) do
    if params[key] == nil then params[key] = value end
  end
  assert(modes[params.mode], 'params.mode must be "lobby" or "match"')
  check_range(params, "wait", 1, 600)
  check_range(params, "seconds", 1, 1800)
  check_range(params, "team_size", 1, 3)
  assert(math.tointeger(params.team_size), "params.team_size must be a whole number")
  state.params = params
  modes[params.mode].start()
end

for _, name in ipairs{"join", "leave", "input", "tick"} do
  rules[name] = function(...)
    local handler = state.params and modes[state.params.mode][name]
    if handler then handler(...) end
  end
end

-- Input goes to the control script and is not asked about here, so this refuses only commands and queries.
function rules.allow()
  return false, "in heist you may only use the game's controls"
end
