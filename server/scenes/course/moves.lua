-- What a runner can do. The control script, the rules and the bots all go by these figures.
return {
  mass = 70,       -- kg
  run_speed = 6,   -- m/s, as are the next two
  swim_speed = 3.5,
  jump_speed = 8,
  shove_button = 1,
  shove_ticks = 90, -- from one shove to the next
}
