-- What the control script, the rules, the bots and the viewer must agree on about a car.
return {
  BOOST = 1, JUMP = 2, -- The bits of its buttons.
  full_boost = 100,
}
