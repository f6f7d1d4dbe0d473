function rules.start(params)
  if params.list then require("names")("lua", _ENV) end
  if params.finish then world.finish(true) end
  world.set_value("key", "value")
end

function rules.join(player)
  local ball = {type = "sphere", radius = 0.5}
  world.spawn({shape = ball, position = {0, 1, 0}, character = {contact_events = true}}, player)
end

function rules.message(player, topic)
  world.send(player, topic, "data")
  if topic == "move" then world.move_player(player, world.create_world{}) end
end

function rules.input(_, input)
  if input.held == 1 then world.set_value("bot", "done") end
end
