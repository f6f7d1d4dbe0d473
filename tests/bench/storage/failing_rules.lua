-- A game that checks itself when it resumes, and fails as it is told. run.py puts the table `fault` before this text.
local item = ("x"):rep(300)
local game, first_tick

local function fail_to_resume()
  if fault.kind == "resume_error" then error("as planned") end
  while fault.kind == "resume_loop" do end
  local junk = {}
  while true do junk[#junk + 1] = item .. #junk end
end

function rules.start()
  state.ticks, state.items = 0, {}
  for i = 1, 100000 do state.items[i] = item end
  world.set_value("ticks", 0)
end

function rules.resume()
  local whole = 0
  for i = 1, #state.items do
    if state.items[i] == item then whole = whole + 1 end
  end
  print("resumed with", whole, state.ticks, world.value("ticks"), world.tick())
  if not fault.kind:find("^resume") then return end
  for i = 1, fault.at do table.remove(state.items) end
  world.set_value("ticks", -1)
  fail_to_resume()
end

function rules.tick(tick)
  game, first_tick = game or state, first_tick or tick
  game.ticks = game.ticks + 1
  world.set_value("ticks", game.ticks)
  local age = tick - first_tick
  if age == fault.at + fault.lasts then
    if fault.kind == "save_for_a_while" then state = game end
    print("the fault is over")
  end
  if age ~= fault.at then return end
  print("the fault is due")
  if fault.kind == "save_no_table" or fault.kind == "save_for_a_while" then state = "lost" end
  if fault.kind == "save_too_large" then
    -- The table doubles, which takes it over the limit in one step.
    state.junk = {}
    for i = 1, math.maxinteger do state.junk[-i] = true end
  end
end
