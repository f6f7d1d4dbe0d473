function rules.join(player)
  local shape = {type = "capsule", start = {0, 0.4, 0}, ["end"] = {0, 1.4, 0}, radius = 0.4}
  world.spawn({shape = shape, position = world.marker("Spawn").position, character = {}}, player.id)
end
