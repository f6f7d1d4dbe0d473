-- The pitch and its two teams. The measures are in metres, and levels/rally/pitch.ts builds the arena from them.
local pitch = {half_width = 28, half_length = 42, goal_half_width = 8}

-- `goal` is the middle of the line that the team defends.
pitch.teams = {
  red = {rival = "blue", colour = "#ff5340", goal = vec(0, 0, pitch.half_length)},
  blue = {rival = "red", colour = "#2f9bff", goal = vec(0, 0, -pitch.half_length)},
}

return pitch
