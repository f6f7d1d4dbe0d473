function control(_, input)
  if input.pressed == 1 then require("names")("lua control", _ENV) end
  if input.pressed == 2 then world.emit("name", "data") end
end
