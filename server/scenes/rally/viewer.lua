-- How the viewer shows and plays the game. The buttons are in the order of their bits.
return {
  camera = {follow = "heading", distance = 8.5, height = 1.5, pitch = 0.24, target = "ball"},
  predict_radius = 15,
  buttons = {{name = "Boost", key = "ShiftLeft"}, {name = "Jump", key = "Space"}},
  meters = {{name = "Boost", memory = "boost", max = require("rally.car").full_boost, color = "#ffb627"}},
  effects = {
    boost = {type = "flame", position = {0, 0, 1.7}, size = 2.5},
    hit = {type = "sparks", size = 3},
    pickup = {type = "sparks", color = "#ffb627"},
    blast = {type = "blast", size = 9, seconds = 1},
  },
  scoreboard = {"red", "clock", "blue", "overtime"},
  help = "Knock the ball into the other goal. Jump twice to flip",
  sky = "dusk",
}
