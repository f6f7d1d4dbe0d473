local run_speed, jump_speed = 6, 6 -- m/s
local reach, kick_speed = 1.7, 15  -- m, m/s
local goals_to_win = 3
local teams = {
  red = {side = -1, colour = "#ff4d4d", rival = "blue"},
  blue = {side = 1, colour = "#3d9bff", rival = "red"},
}
-- Where each shirt number starts: how far back, and how far across.
local line_up = {{4, 0}, {9, -5}, {9, 5}, {16, 0}, {13, 2}, {13, -2}, {4, -8}, {4, 8}}

local function after(seconds)
  return world.tick() + seconds * world.tick_rate()
end

local function home(player)
  local back, across = table.unpack(line_up[player.shirt])
  return vec(back, 0, across) * teams[player.team].side
end

local function set_score(team, goals)
  state.score[team] = goals
  world.set_value(team, goals)
end

local function kick_off()
  for _, member in ipairs(world.players()) do
    local player = state.players[member.id]
    if player then world.set{body = player.body, position = home(player)} end
  end
  world.set{body = "ball", position = {0, 3, 0}, velocity = {0, 0, 0}, angular_velocity = {0, 0, 0}}
  world.set_value("phase", "play")
  state.restart, state.kicker = nil, nil
end

local function new_match()
  set_score("red", 0)
  set_score("blue", 0)
  kick_off()
end

function rules.start()
  state.players, state.score = {}, {}
  world.set_value("viewer", {
    camera = {distance = 18, pitch = 0.8, target = "ball"},
    buttons = {{name = "Kick", key = "KeyE"}},
    scoreboard = {"red", "phase", "blue"},
    help = "The first team to score " .. goals_to_win .. " goals wins",
  })
  new_match()
end

-- The lowest shirt number that is free, so the teams fill evenly.
local function free_place()
  for shirt = 1, #line_up do
    for _, team in ipairs{"red", "blue"} do
      if not world.body(team .. " " .. shirt) then return team, shirt end
    end
  end
end

function rules.join(member)
  if member.role == "spectator" then return end
  local team, shirt = free_place()
  if not team then return world.send(member.id, "full", "Both teams are full, so you are watching") end
  local player = {name = member.name, team = team, shirt = shirt, next_kick = 0}
  player.body = world.spawn({
    name = team .. " " .. shirt,
    tag = team,
    data = teams[team].colour,
    shape = {type = "capsule", start = {0, 0.45, 0}, ["end"] = {0, 1.35, 0}, radius = 0.45},
    position = home(player),
    character = {push_force = 120},
  }, member.id)
  state.players[member.id] = player
  world.send(member.id, "welcome", "You play for " .. team .. ". Kick with button 1")
end

function rules.leave(member)
  state.players[member.id] = nil
end

function rules.allow(member, command)
  if command.type ~= "move" then return false, "in football you may only run, jump and kick" end
  local velocity = command.velocity or {0, 0, 0}
  local speed = vec(velocity[1], 0, velocity[3]):length()
  if speed > run_speed + 0.01 or (command.jump or 0) > jump_speed then return false, "nobody is that fast" end
end

local function level(v)
  return vec(v.x, 0, v.z)
end

local function kick(player, aim)
  if state.restart or world.tick() < player.next_kick then return end
  local gap = world.body("ball").position - world.body(player.body).position
  if gap:length() > reach or level(gap):length() == 0 then return end
  -- Nobody kicks backward through their own legs.
  local way = level(aim):dot(gap) > 0 and level(aim) or level(gap)
  world.set{body = "ball", velocity = way:unit() * kick_speed + vec(0, 4, 0)}
  player.next_kick = after(0.4)
  state.kicker = player.name
end

function rules.input(member, input)
  local player = state.players[member.id]
  if player and input.pressed & 1 ~= 0 then kick(player, input.aim) end
end

function rules.event(event)
  if event.kind ~= "trigger_enter" or event.a.tag ~= "goal" or event.b.tag ~= "ball" or state.restart then return end
  local team = teams[event.a.name:match("%a+")].rival
  set_score(team, state.score[team] + 1)
  state.won = state.score[team] == goals_to_win
  state.restart = after(state.won and 6 or 2.5)
  world.set_value("phase", state.won and team .. " wins" or "goal")
  world.broadcast("goal", "Goal for " .. team .. (state.kicker and ", kicked by " .. state.kicker or ""))
end

local function throw_in(tick)
  local at = world.body("ball").position
  local by_a_wall = math.abs(at.x) > 16.5 or math.abs(at.z) > 9.5
  state.throw_in = by_a_wall and (state.throw_in or after(5)) or nil
  if not state.throw_in or tick < state.throw_in then return end
  world.set{body = "ball", position = level(at) * 0.7 + vec(0, 3, 0), velocity = {0, 0, 0}}
end

function rules.tick(tick)
  if not state.restart then return throw_in(tick) end
  if tick < state.restart then return end
  if state.won then new_match() else kick_off() end
end
