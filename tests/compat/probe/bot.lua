return function(_, memory)
  if not memory.listed then require("names")("lua bot", _ENV) end
  memory.listed = true
  return {held = 1}
end
