-- A game's places. People take them first, bots fill the rest, and anyone left over waits for the next free one.
--
-- A place is a table in `state`, made anew for each occupant. The game may add keys of its own to these:
--   index         from 1 to the number of places. The teams take turns
--   team, number  its team, if the game has teams, and its number within that team
--   player, name  the occupant's id and name
--   bot           whether the occupant is a bot
--   body          the body that the occupant drives. It is despawned when the occupant goes
local places = {}

local bot_names = {"Ada", "Bix", "Cog", "Dot", "Eko", "Fizz", "Gus", "Hex", "Ivy", "Jot", "Kip", "Lux"}
local game

-- Describes the game. Call it from the script's top level, since functions cannot be kept in `state`.
--   spawn(place)  gives a new occupant a body that it owns, and returns the body's id
--   vacate(place) is optional, and is called before an occupant's body goes
--   bot           a function(body, memory) that returns a bot's input
--   teams         an optional list of names
function places.define(description)
  game = description
end

-- Call it from rules.start. With `bots` false, the places that nobody takes stay empty.
function places.start(count, bots)
  local is_whole = type(count) == "number" and math.tointeger(count)
  assert(is_whole and count >= 1, "the number of places must be a whole number, 1 or more")
  state.places = {count = math.tointeger(count), bots = bots ~= false, taken = {}, waiting = {}}
end

local function team_of(index)
  return game.teams and game.teams[(index - 1) % #game.teams + 1]
end

local function occupy(index, player)
  local place = {index = index, team = team_of(index), player = player.id, name = player.name, bot = player.bot == true}
  place.number = game.teams and (index - 1) // #game.teams + 1 or index
  place.bot_memory = place.bot and {} or nil
  state.places.taken[index] = place
  if place.team then world.set_team(player.id, place.team) end
  place.body = game.spawn(place)
  return place
end

local function vacate(place)
  if game.vacate then game.vacate(place) end
  if world.body(place.body) then world.despawn(place.body) end
  state.places.taken[place.index] = nil
end

-- The places that are taken, in order: all of them, or one team's.
function places.all(team)
  local list = {}
  for _, place in pairs(state.places.taken) do
    if not team or place.team == team then list[#list + 1] = place end
  end
  return list
end

-- The place of a player, given as a table or an id, or nil. A body's `owner` leads to its place in this way.
function places.of(player)
  local id = type(player) == "table" and player.id or player
  for _, place in pairs(state.places.taken) do
    if place.player == id then return place end
  end
end

-- How many places people have: in all, or in one team.
function places.people(team)
  local count = 0
  for _, place in ipairs(places.all(team)) do
    if not place.bot then count = count + 1 end
  end
  return count
end

-- The best place that no person has: in the team that the person came with, or else in that with the fewest people.
local function index_for(person)
  local best, lowest
  for index = 1, state.places.count do
    local place, team = state.places.taken[index], team_of(index)
    if not place or place.bot then
      local cost = team == person.team and -1 or places.people(team)
      if not best or cost < lowest then best, lowest = index, cost end
    end
  end
  return best
end

local function seat(person)
  local index = index_for(person)
  if not index then return nil end
  local bot = state.places.taken[index]
  if bot then
    vacate(bot)
    world.kick(bot.player, "a person has taken its place")
  end
  return occupy(index, person)
end

-- Call it from rules.join. It gives the player's place, or nil for a spectator, a bot, or a person who has to wait.
function places.join(player)
  if player.bot or player.role == "spectator" then return nil end
  local place = seat(player)
  if place then return place end
  table.insert(state.places.waiting, {id = player.id, name = player.name, team = player.team})
  world.send(player.id, "full", "Every place is taken, so you are watching until one is free")
end

-- Call it from rules.leave.
function places.leave(player)
  local waiting = state.places.waiting
  for position = #waiting, 1, -1 do
    if waiting[position].id == player.id then table.remove(waiting, position) end
  end
  local place = places.of(player)
  if not place then return end
  vacate(place)
  if waiting[1] then seat(table.remove(waiting, 1)) end
end

-- Call it from rules.tick. It puts a bot in each free place, and sets every bot's input.
function places.tick()
  for index = 1, state.places.bots and state.places.count or 0 do
    local place = state.places.taken[index]
      or occupy(index, world.add_bot{name = bot_names[(index - 1) % #bot_names + 1] .. " (bot)", team = team_of(index)})
    local body = place.bot and world.body(place.body)
    if body then world.set_input(place.player, game.bot(body, place.bot_memory)) end
  end
end

return places
