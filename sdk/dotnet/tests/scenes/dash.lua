function control(body, input, memory)
  if input.pressed & 1 ~= 0 then
    memory.dashes = (memory.dashes or 0) + 1
    world.emit("dash", "whoosh")
  end
  world.move{body = body.id, velocity = input.move, jump = input.jump}
end
