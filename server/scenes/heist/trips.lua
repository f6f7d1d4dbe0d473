-- The ways from a lobby to a match, and back. Both worlds run this scene, with the same params but for `mode`.
local trips = {}

local function params_for(mode, lobby)
  local params = {}
  for key, value in pairs(state.params) do params[key] = value end
  params.mode, params.lobby = mode, lobby
  return params
end

-- Starts a match that knows this lobby's name, and gives the match's.
function trips.new_match()
  return world.create_world{params = params_for("match", world.name())}
end

-- Sends everyone back. A lobby that was deleted while it stood empty starts again, and a match that had none gets one.
function trips.return_to_lobby()
  local people = {}
  for _, player in ipairs(world.players()) do
    if not player.bot then people[#people + 1] = player end
  end
  if #people == 0 then return end
  state.params.lobby = world.create_world{name = state.params.lobby, params = params_for("lobby"), if_missing = true}
  for _, person in ipairs(people) do world.move_player(person, state.params.lobby) end
end

return trips
