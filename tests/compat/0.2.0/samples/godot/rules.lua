function rules.start()
  world.set_value("phase", "play")
end

function rules.join(player)
  local shape = {type = "capsule", start = {0, 0.4, 0}, ["end"] = {0, 1.4, 0}, radius = 0.4}
  world.spawn({name = player.name, shape = shape, character = {}}, player.id)
end

function rules.message(player, topic, data)
  if topic ~= "say" then return false, "no such topic" end
  world.set_value("said", data)
  world.send(player.id, "heard", player.name .. ": " .. data)
end
