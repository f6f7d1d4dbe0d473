function rules.start()
  world.set_value("phase", "warm-up")
end

function rules.join(player)
  world.send(player.id, "hello", table.concat({player.name, player.role, player.account, player.team}, "|"))
end

-- A shape so large that it takes several snapshots to send, so a join is slow to finish.
local function spawn_hills()
  local row, heights = {}, {}
  for i = 1, 256 do row[i], heights[i] = i % 7, row end
  world.spawn{position = {100, 0, 100}, shape = {type = "height_field", cell_size = 1, heights = heights}}
end

function rules.message(player, topic, data)
  if topic == "hills" then return spawn_hills() end
  if topic == "move" then return world.move_player(player.id, data) end
  if topic == "draw" then return world.draw_line({0, 0, 0}, {1, 2, 3}) end
  if topic ~= "echo" then return false, "only echo" end
  world.set_value("last", data)
  world.send(player.id, "echo", data)
end

function rules.input(player, input)
  if input.pressed == 0 then return end
  world.send(player.id, "input", string.format("%d %d %.1f %.1f", input.pressed, input.held, input.aim.z, input.axes[4]))
end
