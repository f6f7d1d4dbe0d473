-- The globals of a file that `tumble test` runs. Returns the list that `test.case` fills.
local native = ...
local cases, running = {}, false
local loads = 0 -- Tells the players of one world from those of the next.

test, state = {}, nil

function test.case(name, run)
  if type(name) ~= "string" or type(run) ~= "function" then error("test.case needs a name and a function") end
  if running then error("a test.case cannot be inside another") end
  local function run_alone()
    running = true
    run()
  end
  cases[#cases + 1] = { name = name, run = run_alone }
end

function print(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  native.print(table.concat(words, " "))
end

local function copy_of(keys, name)
  if type(keys) ~= "table" then error(name .. " needs a table, not a " .. type(keys) .. " value") end
  local copy = {}
  for key, value in pairs(keys) do copy[key] = value end
  return copy
end

-- The world

for name, act in pairs(world) do
  world[name] = function(...)
    native.check_world()
    return act(...)
  end
end

function test.load(scene, options)
  options = copy_of(options or {}, "test.load")
  if options.params ~= nil then options.params = json.encode(options.params) end
  loads = loads + 1
  native.load(scene, options)
end

function test.step(ticks)
  if type(ticks or 1) ~= "number" then error("test.step needs a number of ticks") end
  for _ = 1, math.floor((ticks or 1) + 0.5) do native.step() end
end

function test.step_until(condition, ticks)
  ticks = ticks or math.ceil(60 * world.tick_rate())
  for taken = 0, ticks do
    if taken > 0 then native.step() end
    if condition() then return taken end
  end
  error(("the condition did not come true in %g ticks"):format(ticks))
end

test.reload = native.reload

function test.state()
  local own, copy = state, {}
  state = copy
  native.copy_state()
  state = own
  return copy
end

local request_types = { create_world = true, move_player = true, kick = true, finish = true }

function test.requests(kind)
  if kind and not request_types[kind] then error("a request is a create_world, a move_player, a kick or a finish") end
  local found = {}
  for _, request in ipairs(native.requests()) do
    if not kind or request.type == kind then found[#found + 1] = request end
  end
  return found
end

function test.result()
  local finishes = test.requests("finish")
  return (finishes[#finishes] or {}).result
end

-- Players

local function id_of(player)
  if type(player) ~= "table" or not rawget(player, "load") then error("call a player's functions with a colon") end
  if player.load ~= loads then error("that player belongs to an earlier test.load") end
  return player.id
end

local methods = {}
function methods:leave() native.leave(id_of(self)) end
function methods:command(command) return native.command(id_of(self), command) end
function methods:sees(body) return native.sees(id_of(self), body) end
function methods:received(topic) return native.received(id_of(self), topic) end

function methods:input(keys)
  keys = copy_of(keys or {}, "player:input")
  local lag = keys.lag or 0
  keys.lag = nil
  native.input(id_of(self), lag, keys)
end

function methods:message(topic, data)
  if data ~= nil and type(data) ~= "string" then data = json.encode(data) end
  return native.message(id_of(self), topic, data or "")
end

local Player = { __index = function(player, key) return methods[key] or native.player(id_of(player))[key] end }

function test.join(keys)
  keys = type(keys) == "string" and { name = keys } or copy_of(keys or {}, "test.join")
  if math.type(keys.account) == "integer" then keys.account = tostring(keys.account) end
  local claims = {}
  for name, value in pairs(copy_of(keys.claims or {}, "`claims`")) do
    if type(name) ~= "string" or type(value) ~= "string" then error("each claim's name and value must be strings") end
    table.move({ name, value }, 1, 2, #claims + 1, claims)
  end
  return setmetatable({ id = native.join(keys, claims), load = loads }, Player)
end

-- Assertions

local function show(value)
  if type(value) ~= "table" and type(value) ~= "string" then return tostring(value) end
  local encoded, text = pcall(json.encode, value)
  return encoded and text or "a " .. type(value)
end

-- Describes the first place where the two differ, or gives nil. `open` has the tables that are being compared.
local function difference(actual, expected, tolerance, path, open)
  if type(actual) == "table" and type(expected) == "table" then
    if open[actual] == expected then return nil end
    open[actual] = expected
    for _, side in ipairs({ expected, actual }) do
      for key in pairs(side) do
        local inner = path .. (type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]")
        local found = difference(rawget(actual, key), rawget(expected, key), tolerance, inner, open)
        if found then return found end
      end
    end
    return nil
  end
  local numbers = type(actual) == "number" and type(expected) == "number"
  if actual == expected or numbers and tolerance > 0 and math.abs(actual - expected) <= tolerance then return nil end
  return ("expected %s%s, got %s%s"):format(show(expected), numbers and tolerance > 0 and " within " .. tolerance or "",
    show(actual), path == "" and "" or ", at " .. path)
end

local function compare(actual, expected, tolerance, what)
  local found = difference(actual, expected, tolerance, "", {})
  if found then error((what and tostring(what) .. ": " or "") .. found) end
end

function test.equal(actual, expected, what) compare(actual, expected, 0, what) end

function test.near(actual, expected, tolerance, what)
  if type(tolerance) ~= "number" then error("test.near needs a tolerance") end
  compare(actual, expected, tolerance, what)
end

return cases
