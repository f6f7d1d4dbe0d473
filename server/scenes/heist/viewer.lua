-- How the lobby and the match present themselves in the viewer. See docs/viewer-games.md.
local common = require("heist.common")
local viewer = {}

local function show(pitch, scoreboard, meters)
  world.set_value("viewer", {
    camera = {distance = 4.8, height = 1.9, side = 0.8, pitch = pitch, target = "stash"},
    aim = "camera",
    facing = "body",
    speed = common.run_speed,
    sky = "dusk",
    -- In the order of their bits in common.buttons.
    buttons = {
      {name = "Shoot", key = "Mouse0"},
      {name = "Grenade", key = "KeyQ"},
      {name = "Crouch", key = "ShiftLeft"},
      {name = "Throw crate", key = "KeyE"},
    },
    meters = meters,
    effects = {
      shot = {type = "tracer"},
      hit = {type = "sparks", size = 0.8, seconds = 0.4},
      blast = {type = "blast"},
    },
    scoreboard = scoreboard,
    help = "Carry crates from the bank to your secret stash. Gold counts 3, and grenades break brick walls",
  })
end

-- The camera looks down from the terrace into the bank.
function viewer.show_lobby()
  show(0.55, {"waiting", "clock"})
end

function viewer.show_match()
  show(0.15, {"red", "clock", "blue"}, {
    {name = "Health", memory = "health", max = 100, color = "#6ee787"},
    {name = "Grenade", memory = "charge", max = common.full_charge, color = "#ffb84d"},
  })
end

-- Tells one player what to do next.
function viewer.status(player, text)
  world.send(player, "status", text)
end

return viewer
