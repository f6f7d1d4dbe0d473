-- Tests of the gallery's heist. Run them with: tumble test server/scenes/tests/heist.lua
require("heist.moving")
require("heist.loot")
require("heist.fighting")
require("heist.matches")
