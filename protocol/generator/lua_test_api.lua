---Only in a file that `tumble test` runs. There, `world` acts on the world that `test.load` started.
test = {}

---Adds a test, which runs after the file's top level and starts with no world.
---@param name string
---@param run fun()
function test.case(name, run) end

---@class tumble.test.LoadOptions
---@field params? table<string, any> # In place of the scene's.
---@field seed? integer # In place of the scene's.

---Starts a scene and its rules, in place of any earlier world.
---@param scene string A file, from the test's folder.
---@param options? tumble.test.LoadOptions
function test.load(scene, options) end

---@class tumble.test.JoinKeys
---@field name? string
---@field role? "spectator"|"player"|"admin"
---@field account? string|integer
---@field claims? table<string, string>
---@field team? string # The claim "team" if left out.

---@param player? string|tumble.test.JoinKeys A name, or keys.
---@return tumble.test.Player
function test.join(player) end

---@param ticks? number 1 if left out.
function test.step(ticks) end

---Steps until the condition holds, and fails if it does not in time.
---@param condition fun(): any
---@param ticks? integer A minute's worth if left out.
---@return integer taken
function test.step_until(condition, ticks) end

---Saves `state`, runs the script's top level afresh, and calls `rules.resume`.
function test.reload() end

---A copy of the rules' `state`, as a checkpoint would keep it.
---@return table<any, any>
function test.state() end

---What rules asked of the server. It has the keys of its type.
---@class tumble.test.Request
---@field type "create_world"|"move_player"|"kick"|"finish"
---@field name? string
---@field scene? string
---@field params? table<string, any>
---@field seed? integer
---@field if_missing? boolean
---@field player? integer
---@field world? string
---@field team? string
---@field reason? string
---@field result? any

---The rules' requests of this type, or all of them, oldest first.
---@param type? "create_world"|"move_player"|"kick"|"finish"
---@return tumble.test.Request[]
function test.requests(type) end

---What the rules last gave to `world.finish`, or nil.
---@return any
function test.result() end

---Fails unless the two are equal. Tables are compared by their contents.
---@param actual any
---@param expected any
---@param what? string Goes before the failure's message.
function test.equal(actual, expected, what) end

---Like `test.equal`, but each number may be off by `tolerance`.
---@param actual any
---@param expected any
---@param tolerance number
---@param what? string
function test.near(actual, expected, tolerance, what) end

---A scripted player. Its keys are read anew each time.
---@class tumble.test.Player: tumble.Player
---@field present boolean # False once it has left, or was moved or kicked.
---@field refusal? string # Why its input was refused in the last step.
local TestPlayer = {}

function TestPlayer:leave() end

---@class tumble.test.Input
---@field move? tumble.Vec3
---@field aim? tumble.Vec3
---@field held? integer
---@field pressed? integer # Acts once.
---@field jump? number # Acts once.
---@field axes? number[] # Up to four, each from -1 to 1.
---@field body? integer|string # The player's character or vehicle if left out.
---@field lag? number # The ticks by which its `moment` is behind the present, as over a slow link.

---Sets its input from the next step on. What is left out is zero.
---@param input? tumble.test.Input
function TestPlayer:input(input) end

---@param topic string
---@param data? any Becomes JSON unless it is a string.
---@return boolean taken
---@return string? reason
function TestPlayer:message(topic, data) end

---Gives a command as a client would, through the default policy and `rules.allow`.
---@param command tumble.Action
---@return tumble.received.CommandResult|false
---@return string? reason
function TestPlayer:command(command) end

---Whether the body's `visible_to` lets this player see it.
---@param body integer|string
---@return boolean
function TestPlayer:sees(body) end

---The rules' messages to this player with this topic, or all of them, oldest first.
---@param topic? string
---@return {topic: string, data: string}[]
function TestPlayer:received(topic) end
