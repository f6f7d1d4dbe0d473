-- The API of a Tumble rules script, for the Lua language server. Add this file to `workspace.library` in .luarc.json.
-- If a folder has several scripts, also add "duplicate-set-field" to `diagnostics.disable`.

---A vector as a script may write it: {x, y, z}.
---@alias tumble.Vec3 tumble.Vector|number[]

---An array of three numbers with arithmetic. Every vector that a script receives is one.
---@class tumble.Vector
---@field [integer] number
---@field x number
---@field y number
---@field z number
---@operator add(tumble.Vec3): tumble.Vector
---@operator sub(tumble.Vec3): tumble.Vector
---@operator mul(number): tumble.Vector
---@operator mul(tumble.Vec3): tumble.Vector
---@operator div(number): tumble.Vector
---@operator div(tumble.Vec3): tumble.Vector
---@operator unm: tumble.Vector
local Vector = {}

---@return number
function Vector:length() end

---The vector scaled to length 1, or zero for zero.
---@return tumble.Vector
function Vector:unit() end

---@param other tumble.Vec3
---@return number
function Vector:dot(other) end

---@param other tumble.Vec3
---@return tumble.Vector
function Vector:cross(other) end

---@param x? number
---@param y? number
---@param z? number
---@return tumble.Vector
---@overload fun(xyz: tumble.Vec3): tumble.Vector
function vec(x, y, z) end

---A rotation as a script may write it: {x, y, z, w}.
---@alias tumble.Quat tumble.Quaternion|number[]

---An array of four numbers. Every rotation that a script receives is one. `a * b` is `b` and then `a`.
---@class tumble.Quaternion
---@field [integer] number
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(tumble.Quaternion): tumble.Quaternion
---@operator mul(tumble.Vector): tumble.Vector
local Quaternion = {}

---@param vector tumble.Vec3
---@return tumble.Vector
function Quaternion:rotate(vector) end

---@return tumble.Quaternion
function Quaternion:inverse() end

---The quaternion scaled to length 1, or the identity for zero.
---@return tumble.Quaternion
function Quaternion:unit() end

---@param other tumble.Quat
---@return number
function Quaternion:dot(other) end

---Turns toward another rotation at a steady rate, the short way round.
---@param to tumble.Quat
---@param share number 0 gives this rotation, and 1 the other.
---@return tumble.Quaternion
function Quaternion:slerp(to, share) end

---@return tumble.Vector axis
---@return number angle # From 0 to pi.
function Quaternion:to_axis_angle() end

---Call it with x, y, z and w, with an array of them, or with nothing for the identity. Angles are in radians.
---@class tumble.QuatLibrary
---@overload fun(x?: number|tumble.Quat, y?: number, z?: number, w?: number): tumble.Quaternion
quat = {}

---@return tumble.Quaternion
function quat.identity() end

---@param axis tumble.Vec3
---@param angle number
---@return tumble.Quaternion
function quat.axis_angle(axis, angle) end

---Rolls about Z, then pitches about X, then yaws about Y.
---@param yaw? number
---@param pitch? number
---@param roll? number
---@return tumble.Quaternion
function quat.euler(yaw, pitch, roll) end

---The smallest rotation that takes one direction to another.
---@param from tumble.Vec3
---@param to tumble.Vec3
---@return tumble.Quaternion
function quat.from_to(from, to) end

---Points -Z along `forward`, and +Y as near to `up` as it can.
---@param forward tumble.Vec3
---@param up? tumble.Vec3 +Y if left out.
---@return tumble.Quaternion
function quat.look(forward, up) end

---Runs another file of the scene's folder, once, and gives what it returned.
---@param name string "lib.teams" is lib/teams.lua, or else lib/teams/init.lua.
---@return unknown
function require(name) end

json = {}

---@param value any
---@return string
function json.encode(value) end

---@param text string
---@return any value # Nil for bad text.
---@return string? reason
function json.decode(text) end

---Marks a table as an array, so that it encodes as [] when it is empty. Decoded arrays are marked already.
---@generic T: table
---@param list? T A new table if left out.
---@return T
function json.array(list) end

---@class tumble.Player
---@field id integer
---@field name string
---@field role "spectator"|"player"|"admin"
---@field account string # The client id in its token, in decimal. Empty if it has no token.
---@field claims table<string, string> # From its token.
---@field team string # Empty if it has none.
---@field bot boolean # Whether the rules added it.

---@alias tumble.PlayerRef tumble.Player|integer

---A body of an event, which may have been removed since.
---@class tumble.EventBody
---@field id integer
---@field name string
---@field tag string
---@field owner? integer # Nil for the server.

---A body with all its keys. `character` says whether it is one now, and `character_settings` has that key's table.
---@class tumble.Body: tumble.EventBody, tumble.received.BodyDef
---@field data string
---@field motion tumble.received.Motion
---@field mass number
---@field trigger boolean
---@field character boolean
---@field position tumble.Vector
---@field rotation tumble.Quaternion
---@field velocity tumble.Vector
---@field angular_velocity tumble.Vector
---@field asleep boolean
---@field grounded boolean
---@field ground? integer # The body that a grounded character stands on.
---@field ground_normal? tumble.Vector
---@field character_settings? tumble.received.Character
---@field wheels? tumble.received.WheelState[] # What a vehicle's wheels are doing.
---@field gear? integer
---@field rpm? number

---What a player does in one tick.
---@class tumble.Input
---@field body? integer # The body that the input drives.
---@field move tumble.Vector
---@field aim tumble.Vector
---@field held integer
---@field pressed integer
---@field jump number
---@field axes number[] # Four analogue axes, each from -1 to 1.
---@field moment number # The fractional tick that the player was drawing, for a lag-compensated cast.

---What a driven body keeps from one tick to the next: at most 32 keys, of 256 bytes together.
---@alias tumble.Memory table<string|integer, number|boolean>

---A control script defines this. It runs once a tick for each driven body, on the server and on predicting clients.
---@type fun(body: tumble.Body, input: tumble.Input, memory: tumble.Memory)
control = nil

---The functions that a script may define.
---@class tumble.Rules
---@field start? fun(params: table<string, any>, seed: integer) # Called once, in a world that is new or was reset.
---@field resume? fun() # Called in place of `start` after a restart or a reload.
---@field event? fun(event: tumble.received.Event)
---@field join? fun(player: tumble.Player)
---@field leave? fun(player: tumble.Player)
---@field allow? fun(player: tumble.Player, command: tumble.received.Action): boolean?, string?
---@field message? fun(player: tumble.Player, topic: string, data: string): boolean?, string?
---@field input? fun(player: tumble.Player, input: tumble.Input)
---@field tick? fun(tick: integer)

---@type tumble.Rules
rules = {}

---Kept across reloads and restarts.
---@type table<any, any>
state = {}

---@class tumble.World
world = {}

---Runs any command. A refused command raises an error.
---@param command tumble.Action
---@param player? tumble.PlayerRef
---@return tumble.received.CommandResult
function world.apply(command, player) end

---@param body integer|string
---@return tumble.Body?
function world.body(body) end

---The ids of the bodies with this tag, or of all bodies, oldest first.
---@param tag? string
---@return integer[]
function world.bodies(tag) end

---Everyone in the world, in order of id.
---@return tumble.Player[]
function world.players() end

---@param key string
---@return string?
function world.value(key) end

---@return integer
function world.tick() end

---@return number
function world.tick_rate() end

---@param body tumble.BodyDef
---@param player? tumble.PlayerRef The owner. The server if left out.
---@return integer id
function world.spawn(body, player) end

---@param joint tumble.JointDef
---@param player? tumble.PlayerRef The owner. The server if left out.
---@return integer id
function world.add_joint(joint, player) end

---@param field tumble.ForceField
function world.add_field(field) end

---@param name string
function world.remove_field(name) end

---@param body integer|string
function world.despawn(body) end

---@param joint integer|string
function world.remove_joint(joint) end

---@param body integer|string
---@param tag? string
function world.set_tag(body, tag) end

---@param body integer|string
---@param data any Becomes JSON unless it is a string. Nil clears it.
function world.set_data(body, data) end

---@param key string
---@param value any Becomes JSON unless it is a string. Nil removes the key.
function world.set_value(key, value) end

---For rules: a copy of what a body's control function remembers.
---@param body integer|string
---@return tumble.Memory
function world.memory(body) end

---For rules: changes one key of a body's memory.
---@param body integer|string
---@param key string|integer
---@param value? number|boolean Nil removes the key.
function world.set_memory(body, key, value) end

---For a control script: tells clients of something that its body did, such as a dash. Its own player hears at once.
---@param name string
---@param data? any Becomes JSON unless it is a string. At most 256 bytes.
function world.emit(name, data) end

---@param player tumble.PlayerRef
---@param topic string
---@param data any Becomes JSON unless it is a string.
function world.send(player, topic, data) end

---@param topic string
---@param data any Becomes JSON unless it is a string.
function world.broadcast(topic, data) end

---The first marker of that name in the scene or its levels.
---@param name string
---@return tumble.received.Marker?
function world.marker(name) end

---The markers with this tag, or all of them, in the scene's order.
---@param tag? string
---@return tumble.received.Marker[]
function world.markers(tag) end

---This world's name.
---@return string
function world.name() end

---@class tumble.NewWorld
---@field name? string # A new one if left out.
---@field scene? string # From the server's folder of scenes, or from the gallery. This world's own if left out.
---@field params? table<string, any>
---@field seed? integer
---@field if_missing? boolean # A world that already has the name is left as it is, and that is no error.

---Starts another world, once this tick is over.
---@param keys tumble.NewWorld
---@return string name
function world.create_world(keys) end

---Sends a player to another world, once this tick is over and that world is ready.
---@param player tumble.PlayerRef
---@param name string
---@param team? string Its team there.
function world.move_player(player, name, team) end

---Closes a player's connection, once this tick is over. A bot leaves when the present call of the rules has returned.
---@param player tumble.PlayerRef
---@param reason? string
function world.kick(player, reason) end

---Adds a player with no connection. `rules.join` is called for it when the present call of the rules has returned.
---@param bot? {name?: string, team?: string}
---@return tumble.Player
function world.add_bot(bot) end

---@class tumble.BotInput
---@field move? tumble.Vec3
---@field aim? tumble.Vec3
---@field held? integer
---@field pressed? integer # Acts once.
---@field jump? number # Acts once.
---@field axes? number[]
---@field body? integer|string # The body to drive, if not the bot's character or vehicle.

---Gives a bot's input as a client would. It lasts until it is set again.
---@param bot tumble.PlayerRef
---@param input tumble.BotInput
function world.set_input(bot, input) end

---Gives the world its result, for the API to return. Unless it will play `again`, the world is deleted once it has been empty for a while.
---@param result any Becomes JSON.
---@param options? {again: boolean}
function world.finish(result, options) end

---@param player tumble.PlayerRef
---@param team? string Nil takes it out of its team.
function world.set_team(player, team) end

---@class tumble.View
---@field radius? number # In metres. The whole world if left out.
---@field center? tumble.Vec3
---@field body? integer # Makes the centre follow this body.

---Chooses what a player sees, in a world with `fixed_views`.
---@param player tumble.PlayerRef
---@param view tumble.View
function world.set_view(player, view) end

---Draws a line for admins.
---@param from tumble.Vec3
---@param to tumble.Vec3
---@param color? integer As 0xRRGGBB. Yellow if left out.
---@param seconds? number How long it stays. One tick if left out.
function world.draw_line(from, to, color, seconds) end

---Draws a point for admins.
---@param position tumble.Vec3
---@param color? integer As 0xRRGGBB. Yellow if left out.
---@param seconds? number How long it stays. One tick if left out.
function world.draw_point(position, color, seconds) end
