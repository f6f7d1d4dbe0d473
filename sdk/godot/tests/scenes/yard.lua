function rules.start()
  world.set_value("place", "yard")
end

-- A shape so large that it takes several snapshots to send, so a join is slow to finish.
local function spawn_hills()
  local row, heights = {}, {}
  for i = 1, 256 do row[i], heights[i] = i % 7, row end
  world.spawn{position = {100, 0, 100}, shape = {type = "height_field", cell_size = 1, heights = heights}}
end

function rules.message(player, topic, data)
  if topic == "echo" then
    world.send(player.id, "echo", data)
    world.set_value("echo", data)
  elseif topic == "hills" then
    spawn_hills()
  elseif topic == "move" then
    world.create_world{name = data, scene = "level"}
    world.move_player(player.id, data)
  else
    return false, "no such topic"
  end
end
