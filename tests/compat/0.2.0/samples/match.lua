-- The rules of a match that the other samples start.
function rules.start(params, seed)
  world.set_value("terms", params.mode .. " " .. seed)
end

function rules.join(player)
  world.set_view(player, {center = {0, 0, 0}, radius = 5})
  world.set_value("team", player.team)
end
