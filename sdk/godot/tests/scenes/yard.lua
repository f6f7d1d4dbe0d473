function rules.start()
  world.set_value("place", "yard")
end

function rules.message(player, topic, data)
  if topic == "echo" then
    world.send(player.id, "echo", data)
    world.set_value("echo", data)
  elseif topic == "move" then
    world.create_world{name = data, scene = "level"}
    world.move_player(player.id, data)
  else
    return false, "no such topic"
  end
end
