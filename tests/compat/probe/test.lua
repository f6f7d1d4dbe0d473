local list = require("names")

test.load("scene.json", {params = {list = true}})
list("lua test", _ENV)
test.join("Ann"):input{pressed = 1}
test.step()
