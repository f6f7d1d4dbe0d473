---@meta
-- Generated from protocol/schema by ./dev generate. Do not edit.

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

---Pushes a dynamic body for some ticks.
---@param keys tumble.Force
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.force(keys, player) end

---Turns a dynamic body for some ticks.
---@param keys tumble.Torque
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.torque(keys, player) end

---Changes the momentum of a dynamic body or a character at once.
---@param keys tumble.Impulse
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.impulse(keys, player) end

---Changes any key of a body but its name. What is left out stays as it is.
---@param keys tumble.Set
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.set(keys, player) end

---Finds the nearest body on a segment.
---@param keys tumble.RayCast
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.ray_cast(keys, player) end

---Finds the first body that a moving shape touches.
---@param keys tumble.ShapeCast
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.shape_cast(keys, player) end

---Finds the bodies that a shape touches.
---@param keys tumble.Overlap
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.overlap(keys, player) end

---Changes a joint's motor. What is left out stays as it is.
---@param keys tumble.SetMotor
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.set_motor(keys, player) end

---Drives a character.
---@param keys tumble.Move
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.move(keys, player) end

---Takes a kinematic body to a pose at a steady velocity, and stops it there.
---@param keys tumble.MoveTo
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.move_to(keys, player) end

---Pushes dynamic bodies and characters away from a point, once.
---@param keys tumble.Explode
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.explode(keys, player) end

---Sets a vehicle's controls, which hold until the next Drive.
---@param keys tumble.Drive
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.drive(keys, player) end

---Reads a joint's angle, travel or length, its speed, and the force and torque that it bears.
---@param keys tumble.JointState
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.joint_state(keys, player) end

---Lists what a body touches.
---@param keys tumble.Contacts
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.contacts(keys, player) end

---Makes the bodies and joints of one of the scene's prefabs, which the sender then owns.
---@param keys tumble.SpawnPrefab
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.spawn_prefab(keys, player) end

---The one way to change or query a world, for scene files, rules and clients alike.
---@alias tumble.Action
---| tumble.Action.Spawn
---| tumble.Action.Despawn
---| tumble.Action.Force
---| tumble.Action.Torque
---| tumble.Action.Impulse
---| tumble.Action.Set
---| tumble.Action.RayCast
---| tumble.Action.ShapeCast
---| tumble.Action.Overlap
---| tumble.Action.AddJoint
---| tumble.Action.RemoveJoint
---| tumble.Action.SetMotor
---| tumble.Action.Move
---| tumble.Action.AddField
---| tumble.Action.SetTag
---| tumble.Action.SetData
---| tumble.Action.SetValue
---| tumble.Action.MoveTo
---| tumble.Action.Explode
---| tumble.Action.Drive
---| tumble.Action.RemoveField
---| tumble.Action.JointState
---| tumble.Action.Contacts
---| tumble.Action.SpawnPrefab
---| tumble.Action.SetMemory

---@class tumble.Action.Spawn: tumble.Spawn
---@field type "spawn"

---@class tumble.Action.Despawn: tumble.Despawn
---@field type "despawn"

---@class tumble.Action.Force: tumble.Force
---@field type "force"

---@class tumble.Action.Torque: tumble.Torque
---@field type "torque"

---@class tumble.Action.Impulse: tumble.Impulse
---@field type "impulse"

---@class tumble.Action.Set: tumble.Set
---@field type "set"

---@class tumble.Action.RayCast: tumble.RayCast
---@field type "ray_cast"

---@class tumble.Action.ShapeCast: tumble.ShapeCast
---@field type "shape_cast"

---@class tumble.Action.Overlap: tumble.Overlap
---@field type "overlap"

---@class tumble.Action.AddJoint: tumble.AddJoint
---@field type "add_joint"

---@class tumble.Action.RemoveJoint: tumble.RemoveJoint
---@field type "remove_joint"

---@class tumble.Action.SetMotor: tumble.SetMotor
---@field type "set_motor"

---@class tumble.Action.Move: tumble.Move
---@field type "move"

---@class tumble.Action.AddField: tumble.AddField
---@field type "add_field"

---@class tumble.Action.SetTag: tumble.SetTag
---@field type "set_tag"

---@class tumble.Action.SetData: tumble.SetData
---@field type "set_data"

---@class tumble.Action.SetValue: tumble.SetValue
---@field type "set_value"

---@class tumble.Action.MoveTo: tumble.MoveTo
---@field type "move_to"

---@class tumble.Action.Explode: tumble.Explode
---@field type "explode"

---@class tumble.Action.Drive: tumble.Drive
---@field type "drive"

---@class tumble.Action.RemoveField: tumble.RemoveField
---@field type "remove_field"

---@class tumble.Action.JointState: tumble.JointState
---@field type "joint_state"

---@class tumble.Action.Contacts: tumble.Contacts
---@field type "contacts"

---@class tumble.Action.SpawnPrefab: tumble.SpawnPrefab
---@field type "spawn_prefab"

---@class tumble.Action.SetMemory: tumble.SetMemory
---@field type "set_memory"

---Makes a body that the sender owns. The result carries its id.
---@class tumble.Spawn
---@field body tumble.BodyDef # The body to make. Required.

---Everything needed to make a body.
---@class tumble.BodyDef
---@field name? string # Unique in its world. If left out, the body is called "#" and its id.
---@field shape tumble.Shape # In the body's own frame. Required.
---@field motion? tumble.Motion # If left out, a plane, a mesh or a height field is static, a character is kinematic, and any other body is dynamic.
---@field position? tumble.Vec3 # The position of the body's origin, m.
---@field rotation? tumble.Quat # A unit quaternion: x, y, z, w.
---@field velocity? tumble.Vec3 # The velocity of its centre of mass, m/s.
---@field angular_velocity? tumble.Vec3 # About the world's axes, rad/s.
---@field mass? number # In kg. Give at most one of mass and density.
---@field density? number # In kg/m^3. The density is 1,000 if neither it nor a mass is given.
---@field friction? number # The coefficient of friction. Two bodies in contact use the geometric mean of theirs. Default: 0.6.
---@field restitution? number # Bounciness: the speed of separation divided by the speed of approach. Two bodies in contact use the larger of theirs.
---@field linear_damping? number # In 1/s. A damping of c multiplies the velocity by exp(-c t) in t seconds.
---@field angular_damping? number # In 1/s. A damping of c multiplies the angular velocity by exp(-c t) in t seconds.
---@field gravity_scale? number # Multiplies the world's gravity. Default: 1.
---@field trigger? boolean # A trigger (sensor) reports what enters and leaves it, and pushes nothing.
---@field layer? integer # Its collision layers, a bit for each. Two bodies collide when each one's mask shares a bit with the other's layer. Default: 1.
---@field mask? integer # The collision layers that it collides with, a bit for each. Default: 4294967295.
---@field bullet? boolean # Uses continuous collision detection at any speed, and against triggers too. Fast bodies have it without this.
---@field character? tumble.Character # Makes a capsule a character.
---@field global? boolean # Puts the body in every client's view, however far away it is.
---@field tag? string # What kind of thing it is to the game: at most 64 bytes.
---@field data? string # Any other text that the game keeps with it: at most 1,024 bytes.
---@field enabled? boolean # If false, the body is out of the simulation and of queries. It keeps its id, its state and its joints. Default: true.
---@field lock_position? boolean[] # The world's axes along which a dynamic body cannot move.
---@field lock_rotation? boolean[] # The world's axes about which a dynamic body cannot turn.
---@field center_of_mass? tumble.Vec3 # In the body's frame, m. If left out, it follows from the shape.
---@field inertia? tumble.Vec3 # The moments of inertia about the body's axes, kg m^2. If left out, they follow from the shape and the mass.
---@field rolling_resistance? number # Rolling is opposed by a torque of up to this number times the normal force times the radius. Two bodies in contact use the larger of theirs.
---@field surface_velocity? tumble.Vec3 # Makes it a conveyor belt: the velocity of its surface in the body's frame, m/s.
---@field one_way? tumble.Vec3 # Makes it a one-way platform, unless it is zero: a direction in the body's frame. The body is solid only to what comes from that side.
---@field group? integer # Bodies with the same group, other than 0, do not collide.
---@field vehicle? tumble.Vehicle # Gives it wheels.
---@field visual? string # What a client should draw for it, such as "level.glb#Crate" or a name of the game's own: at most 256 bytes.
---@field visible_to? tumble.Visibility # Hides it from all but these players and teams, its owner and admins. Only rules, scenes and admins may give it.

---The geometry of a body or a query.
---@alias tumble.Shape
---| tumble.Shape.Plane
---| tumble.Shape.Sphere
---| tumble.Shape.Box
---| tumble.Shape.Capsule
---| tumble.Shape.Aabb
---| tumble.Shape.Cylinder
---| tumble.Shape.Hull
---| tumble.Shape.Compound
---| tumble.Shape.Mesh
---| tumble.Shape.HeightField

---@class tumble.Shape.Plane: tumble.Plane
---@field type "plane"

---@class tumble.Shape.Sphere: tumble.Sphere
---@field type "sphere"

---@class tumble.Shape.Box: tumble.Box
---@field type "box"

---@class tumble.Shape.Capsule: tumble.Capsule
---@field type "capsule"

---@class tumble.Shape.Aabb: tumble.Aabb
---@field type "aabb"

---@class tumble.Shape.Cylinder: tumble.Cylinder
---@field type "cylinder"

---@class tumble.Shape.Hull: tumble.Hull
---@field type "hull"

---@class tumble.Shape.Compound: tumble.Compound
---@field type "compound"

---@class tumble.Shape.Mesh: tumble.Mesh
---@field type "mesh"

---@class tumble.Shape.HeightField: tumble.HeightField
---@field type "height_field"

---An infinite plane, solid on the side away from its normal: the points P with P . normal + d = 0. Always static.
---@class tumble.Plane
---@field normal? tumble.Vec3 # Points out of the solid. (0, 1, 0) if left out.
---@field d? number # The origin's height above the plane, m.
---@field scale? number|number[] # Multiplies its size along each axis.

---A sphere centred on the origin.
---@class tumble.Sphere
---@field radius number # In metres. Required.
---@field scale? number|number[] # Multiplies its size along each axis.

---An oriented box.
---@class tumble.Box
---@field half_extents tumble.Vec3 # Half its size on each axis, m. Required.
---@field scale? number|number[] # Multiplies its size along each axis.

---The points within `radius` of a segment.
---@class tumble.Capsule
---@field start tumble.Vec3 # One end of the segment. Required.
---@field end tumble.Vec3 # The other end of the segment. Required.
---@field radius number # In metres. Required.
---@field scale? number|number[] # Multiplies its size along each axis.

---A box that never rotates.
---@class tumble.Aabb
---@field half_extents tumble.Vec3 # Half its size on each axis, m. Required.
---@field scale? number|number[] # Multiplies its size along each axis.

---A cylinder along Y, centred on the origin.
---@class tumble.Cylinder
---@field radius number # In metres. Required.
---@field half_height number # In metres. Required.
---@field scale? number|number[] # Multiplies its size along each axis.

---The convex hull of the points.
---@class tumble.Hull
---@field points? number[][] # The points must enclose a volume, or in 2D an area.
---@field scale? number|number[] # Multiplies its size along each axis.
---@field file? string # An OBJ or glTF file in place of the points, relative to the scene's folder. Only a scene file may give it.

---Solids that move as one.
---@class tumble.Compound
---@field children tumble.CompoundChild[] # The parts of the compound. Required.
---@field scale? number|number[] # Multiplies its size along each axis.

---A solid or a compound, placed in its parent.
---@class tumble.CompoundChild
---@field shape tumble.Shape # Not a plane, a mesh or a height field. Required.
---@field position? tumble.Vec3 # In its parent's frame.
---@field rotation? tumble.Quat # A unit quaternion, in its parent's frame.
---@field friction? number # If left out, it is that of the enclosing compound child, or else the body's.
---@field restitution? number # If left out, it is that of the enclosing compound child, or else the body's.

---A surface of triangles. Static or kinematic.
---@class tumble.Mesh
---@field vertices? number[][] # In metres.
---@field triangles? integer[][] # Indices of vertices from 0, counter-clockwise from outside.
---@field file? string # An OBJ or glTF file in place of the two lists, relative to the scene's folder. Only a scene file may give it.
---@field scale? number|number[] # Multiplies its size along each axis.
---@field materials? tumble.Material[] # The materials that `triangle_materials` chooses from: at most 256.
---@field triangle_materials? integer[] # For each triangle, an index into `materials`, from 0.

---The friction and restitution of some of a mesh's triangles.
---@class tumble.Material
---@field friction? number # The body's if left out.
---@field restitution? number # The body's if left out.

---Terrain as a grid of heights, whose first sample is above the origin. Always static.
---@class tumble.HeightField
---@field heights number[][] # In metres. Each row runs along +X, and the rows follow one another along +Z. Required.
---@field cell_size? number # The distance between samples, m. Default: 1.
---@field scale? number|number[] # Multiplies its size along each axis.

---@alias tumble.Motion
---| "dynamic" # Moved by forces and contacts.
---| "static" # Never moves, unless a command gives it a new position or rotation.
---| "kinematic" # Moves at the velocity that it is given, whatever is in the way, as a lift does.

---Makes a capsule a character: a kinematic body that falls, climbs steps, and walks and jumps as Move asks.
---@class tumble.Character
---@field step_height? number # The highest step that it climbs without jumping, m. Default: 0.3.
---@field max_slope? number # The steepest ground that it can stand on, radians. It slides down any that is steeper. Default: 0.785398163397.
---@field push_force? number # The most force with which it pushes a dynamic body or a pushable character, N. Default: 500.
---@field mass? number # In kg. It sets the character's weight on a dynamic body, and how much an impulse changes its velocity. Default: 80.
---@field acceleration? number # How fast its velocity changes toward that of its last Move, m/s^2. If left out, the change is instant.
---@field braking? number # How fast it slows while Move asks for no velocity, m/s^2. If left out, it stops walking at once, and a slide after a knockback slows at 5 m/s^2.
---@field air_control? number # Multiplies `acceleration` and `braking` while it is in the air, from 0 to 1. Where those are instant, any value above 0 gives full control. Default: 1.
---@field grip? boolean # Makes ice slippery: friction with the ground then limits its acceleration, its braking and its push.
---@field pushable? boolean # Dynamic bodies, other characters, joints, fields and water move it as they would a body of its `mass`. It stays upright.
---@field contact_events? boolean # Gives it contact events with static and kinematic bodies and other characters. It always has them with dynamic bodies.

---Gives a body wheels, which act while it is dynamic. Up is the body's +Y.
---@class tumble.Vehicle
---@field forward? tumble.Vec3 # The direction in which it drives, in the body's frame. Its Y part is ignored. (0, 0, -1) if left out.
---@field wheels tumble.Wheel[] # Its wheels, of which it needs at least one. Required.
---@field engine? tumble.Engine # Drives the wheels through a gearbox. If left out, each wheel's torque is the throttle times its own `max_torque`.
---@field differentials? tumble.Differential[] # The pairs of wheels that the engine drives. If there are none, an engine gives every wheel the same torque.
---@field anti_roll_bars? tumble.AntiRollBar[] # Springs between pairs of wheels, which make the body lean less in turns.

---A wheel with its spring, tyre and brake.
---@class tumble.Wheel
---@field position tumble.Vec3 # The wheel's centre in the body's frame, with the suspension fully extended, m. Required.
---@field radius number # The tyre's outer radius, m. Required.
---@field travel? number # How far the wheel can rise along the body's +Y before the suspension meets its hard stop, m. Default: 0.25.
---@field stiffness? number # The suspension spring's force for each metre of compression, N/m. The default suits a load of 300 kg. Default: 30000.
---@field damping? number # The suspension damper's force for each m/s of compression or extension, N s/m. Default: 3000.
---@field friction? number # The tyre's coefficient of friction. Its peak grip uses the geometric mean of this and the ground's `friction`. Default: 1.
---@field max_torque? number # The torque that drives this wheel at full throttle, N m. It is ignored if the vehicle has an engine.
---@field max_brake? number # The torque that brakes this wheel at full `brake`, N m.
---@field max_steer? number # The steering angle at full `steer`, radians. The inner wheel of a turn steers more than this, and the outer less (Ackermann steering). A negative angle steers the other way.
---@field max_handbrake? number # The torque that brakes this wheel at full `handbrake`, N m. If left out, it is `max_brake` for a wheel that does not steer, and otherwise 0.
---@field width? number # The tyre's width, m. If left out, it is 0.6 times the radius.
---@field inertia? number # The wheel's moment of inertia about its axle, kg m^2. If left out, it is that of a hoop of the same radius, with an equal share of 3% of the body's mass.

---An engine with an automatic gearbox. It drives the vehicle's differentials.
---@class tumble.Engine
---@field max_torque number # The engine's peak torque at full throttle, before the gears multiply it, N m. Required.
---@field idle_rpm? number # The engine's lowest speed. When the wheels turn too slowly for it the clutch slips, so it never stalls. Default: 1000.
---@field max_rpm? number # The rev limit: the engine does not drive the wheels beyond this speed. Default: 6000.
---@field torque_curve? number[] # The torque as fractions of `max_torque`, at evenly spaced speeds from 0 to `max_rpm`, with straight lines between. If left out, the torque is `max_torque` at any speed.
---@field braking? number # Engine braking: the torque that slows the engine with no throttle, as a fraction of `max_torque`. That is at `max_rpm`, and it falls in proportion to the speed. Default: 0.1.
---@field gears? number[] # The forward gear ratios, first gear first, each less than the one before. If left out, there is one ratio of 1.
---@field reverse_gear? number # The reverse gear's ratio, as a positive number. Default: 3.
---@field final_drive? number # Multiplies every gear's ratio. The product is how many times the engine turns for one turn of the wheels. Default: 3.5.
---@field shift_time? number # How long the engine gives no torque during a change of forward gear, s. Default: 0.3.

---Shares an engine's torque between two wheels.
---@class tumble.Differential
---@field left integer # The left wheel's index in `wheels`, counted from 0. Required.
---@field right integer # The right wheel's index in `wheels`, counted from 0. Required.
---@field share? number # It gets the engine's torque times this number, divided by the sum of all the differentials' shares. Default: 1.
---@field lock? number # 0 is open, and gives both wheels the same torque. 1 is locked, and gives both the same spin. Between is limited slip: their torques differ by at most `lock` times their sum.

---A spring on the difference between two wheels' compressions.
---@class tumble.AntiRollBar
---@field left integer # The left wheel's index in `wheels`, counted from 0. Required.
---@field right integer # The right wheel's index in `wheels`, counted from 0. Required.
---@field stiffness number # The force on each wheel for each metre of difference between their compressions, N/m. Required.

---Who sees a body, besides its owner and admins. With both lists empty, nobody else does.
---@class tumble.Visibility
---@field players? integer[] # At most 256 players' ids.
---@field teams? string[] # At most 16 names of teams.

---Removes a body and its joints.
---@class tumble.Despawn
---@field body integer|string # The body to remove.

---Pushes a dynamic body for some ticks.
---@class tumble.Force
---@field body integer|string # The body to push.
---@field force tumble.Vec3 # In world space, N. Required.
---@field point? tumble.Vec3 # Where it acts, in world space. The point then moves with the body. The centre of mass if left out.
---@field ticks? integer # How many whole ticks it acts. Default: 1.

---Turns a dynamic body for some ticks.
---@class tumble.Torque
---@field body integer|string # The body to turn.
---@field torque tumble.Vec3 # In world space, N m. Required.
---@field ticks? integer # How many whole ticks it acts. Default: 1.

---Changes the momentum of a dynamic body or a character at once.
---@class tumble.Impulse
---@field body integer|string # The body to push.
---@field impulse tumble.Vec3 # In world space, N s. Required.
---@field point? tumble.Vec3 # Where it acts, in world space. The centre of mass if left out.

---Changes any key of a body but its name. What is left out stays as it is.
---@class tumble.Set
---@field body integer|string # The body to change.
---@field position? tumble.Vec3 # The position of the body's origin, m.
---@field rotation? tumble.Quat # A unit quaternion: x, y, z, w.
---@field velocity? tumble.Vec3 # The velocity of its centre of mass, m/s.
---@field angular_velocity? tumble.Vec3 # About the world's axes, rad/s.
---@field enabled? boolean # False takes the body out of the simulation and of queries, and true puts it back.
---@field shape? tumble.Shape # In the body's own frame. A body that was given a `mass` keeps it, and any other keeps its density.
---@field motion? tumble.Motion # Making a character dynamic lets it go limp, and making it kinematic again stands it up.
---@field mass? number # In kg. Give at most one of mass and density.
---@field density? number # In kg/m^3. It replaces a `mass` that was given before.
---@field friction? number # The coefficient of friction. Two bodies in contact use the geometric mean of theirs.
---@field restitution? number # Bounciness: the speed of separation divided by the speed of approach. Two bodies in contact use the larger of theirs.
---@field linear_damping? number # In 1/s. A damping of c multiplies the velocity by exp(-c t) in t seconds.
---@field angular_damping? number # In 1/s. A damping of c multiplies the angular velocity by exp(-c t) in t seconds.
---@field gravity_scale? number # Multiplies the world's gravity.
---@field trigger? boolean # A trigger (sensor) reports what enters and leaves it, and pushes nothing.
---@field layer? integer # Its collision layers, a bit for each. Two bodies collide when each one's mask shares a bit with the other's layer.
---@field mask? integer # The collision layers that it collides with, a bit for each.
---@field bullet? boolean # Uses continuous collision detection at any speed, and against triggers too. Fast bodies have it without this.
---@field character? tumble.Character # Makes it a character, or replaces all its settings.
---@field global? boolean # Puts the body in every client's view, however far away it is.
---@field tag? string # What kind of thing it is to the game: at most 64 bytes.
---@field data? string # Any other text that the game keeps with it: at most 1,024 bytes.
---@field lock_position? boolean[] # The world's axes along which a dynamic body cannot move.
---@field lock_rotation? boolean[] # The world's axes about which a dynamic body cannot turn.
---@field center_of_mass? tumble.Vec3 # In the body's frame, m.
---@field inertia? tumble.Vec3 # The moments of inertia about the body's axes, kg m^2.
---@field rolling_resistance? number # Rolling is opposed by a torque of up to this number times the normal force times the radius. Two bodies in contact use the larger of theirs.
---@field surface_velocity? tumble.Vec3 # Makes it a conveyor belt: the velocity of its surface in the body's frame, m/s.
---@field one_way? tumble.Vec3 # Makes it a one-way platform, unless it is zero: a direction in the body's frame. The body is solid only to what comes from that side.
---@field group? integer # Bodies with the same group, other than 0, do not collide.
---@field vehicle? tumble.Vehicle # Gives it wheels, or replaces all of them.
---@field remove? tumble.RemovableKey[] # The keys to take away, as if the body had never been given them.
---@field owner? integer # The id of the player to hand it to, or 0 for the server. Only rules and scenes may give this key.
---@field visual? string # What a client should draw for it, such as "level.glb#Crate" or a name of the game's own: at most 256 bytes.
---@field visible_to? tumble.Visibility # Hides it from all but these players and teams, its owner and admins. Only rules, scenes and admins may give it.

---The optional keys that Set can take away from a body.
---@alias tumble.RemovableKey
---| "character"
---| "vehicle"
---| "center_of_mass"
---| "inertia"
---| "visible_to"

---Finds the nearest body on a segment.
---@class tumble.RayCast
---@field from tumble.Vec3 # Where it starts.
---@field to tumble.Vec3 # Where it ends.
---@field all? boolean # Asks for the first hit on every body, besides the nearest.
---@field mask? integer # The collision layers that it sees, a bit for each. Default: 4294967295.
---@field triggers? boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the first body that a moving shape touches.
---@class tumble.ShapeCast
---@field shape tumble.Shape # Convex, or a compound.
---@field from tumble.Vec3 # Where the shape's origin starts.
---@field to tumble.Vec3 # Where it ends.
---@field rotation? tumble.Quat # A unit quaternion: x, y, z, w.
---@field mask? integer # The collision layers that it sees, a bit for each. Default: 4294967295.
---@field triggers? boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the bodies that a shape touches.
---@class tumble.Overlap
---@field shape tumble.Shape # Convex, or a compound.
---@field position? tumble.Vec3 # The position of the shape's origin.
---@field rotation? tumble.Quat # A unit quaternion: x, y, z, w.
---@field mask? integer # The collision layers that it sees, a bit for each. Default: 4294967295.
---@field triggers? boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.

---Makes a joint that the sender owns. The result carries its id.
---@class tumble.AddJoint
---@field joint tumble.JointDef # The joint to make. Required.

---Joins a body to another or to the world. A joint goes when either body does.
---@alias tumble.JointDef
---| tumble.JointDef.Fixed
---| tumble.JointDef.Ball
---| tumble.JointDef.Hinge
---| tumble.JointDef.Slider
---| tumble.JointDef.Distance
---| tumble.JointDef.Generic

---@class tumble.JointDef.Fixed: tumble.JointDefKeys, tumble.Fixed
---@field type "fixed"

---@class tumble.JointDef.Ball: tumble.JointDefKeys, tumble.Ball
---@field type "ball"

---@class tumble.JointDef.Hinge: tumble.JointDefKeys, tumble.Hinge
---@field type "hinge"

---@class tumble.JointDef.Slider: tumble.JointDefKeys, tumble.Slider
---@field type "slider"

---@class tumble.JointDef.Distance: tumble.JointDefKeys, tumble.Distance
---@field type "distance"

---@class tumble.JointDef.Generic: tumble.JointDefKeys, tumble.Generic
---@field type "generic"

---@class tumble.JointDefKeys
---@field name? string # Unique among its world's joints. If left out, the joint is called "#" and its id.
---@field a integer|string # The first body, which is required.
---@field b? integer|string # The second body, or the world if left out.
---@field break_force? number # It breaks if its force, as a mean over one tick, exceeds this, N. If left out, no force breaks it.
---@field break_torque? number # It breaks if its torque about a's anchor, as a mean over one tick, exceeds this, N m. If left out, no torque breaks it.
---@field collide? boolean # Lets the two bodies collide with each other.

---Welds the bodies together.
---@class tumble.Fixed
---@field anchor tumble.Vec3 # In world space.

---Lets the bodies turn about a point.
---@class tumble.Ball
---@field anchor tumble.Vec3 # In world space.
---@field axis? tumble.Vec3 # The axis of `cone` and `twist`, in world space. From the anchor toward a's centre of mass if left out.
---@field cone? number # The most that the axis may swing, radians.
---@field twist? number[] # The lowest and highest angle about the axis, radians.
---@field motor? tumble.BallMotor # Holds a pose, like a muscle.

---A spring that turns a ball joint toward a pose.
---@class tumble.BallMotor
---@field target? tumble.Quat # The rotation of `a` relative to `b` to hold, measured from their pose when the joint was made, in the world's axes of that time. If left out, it holds that pose.
---@field stiffness? number # The torque for each radian between the pose and `target`, N m/rad.
---@field damping? number # The torque against the joint's turning for each rad/s, N m s/rad.
---@field max_force number # The most torque that it can apply, N m.

---Lets the bodies turn about an axis.
---@class tumble.Hinge
---@field anchor tumble.Vec3 # In world space.
---@field axis tumble.Vec3 # In world space.
---@field limits? number[] # The lowest and highest angle, radians.
---@field motor? tumble.Motor # Drives the hinge. Its `max_force` is a torque.

---Drives a joint at a speed, or as a servo toward a target.
---@class tumble.Motor
---@field speed? number # The speed that it drives the joint at, rad/s or m/s. At 0 it is a brake. With a `target`, it matters only to `damping`.
---@field max_force number # The most torque or force that it can apply, N m or N. At 0 the joint runs free.
---@field target? number # An angle in radians or a travel in metres. It makes the motor a servo: a spring toward the target, which needs a `stiffness`.
---@field stiffness? number # A servo's torque or force for each unit of distance from `target`, N m/rad or N/m. It does nothing without a `target`.
---@field damping? number # The torque or force for each unit by which the joint's speed differs from `speed`, N m s/rad or N s/m. With neither this nor a `target`, the motor holds `speed` rigidly.

---Lets the bodies slide along an axis.
---@class tumble.Slider
---@field anchor tumble.Vec3 # In world space.
---@field axis tumble.Vec3 # In world space.
---@field limits? number[] # The lowest and highest travel, m.
---@field motor? tumble.Motor # Drives the slider.

---Holds two points at a distance. With neither limits nor a spring it is a rod. Limits from 0 make a rope.
---@class tumble.Distance
---@field anchor_a tumble.Vec3 # On `a`, in world space.
---@field anchor_b tumble.Vec3 # On `b`, in world space.
---@field limits? number[] # The least and greatest length, m.
---@field spring? tumble.JointSpring # Pulls the joint toward a length.

---Pulls a distance joint toward a length.
---@class tumble.JointSpring
---@field stiffness number # The force for each metre by which the length differs from `rest_length`, N/m. It both pulls and pushes.
---@field damping? number # The force against a change of length for each m/s, N s/m.
---@field rest_length? number # The length at which the spring gives no force, m. If left out, it is the length when the joint is made.

---A joint with six axes, each of which is locked unless it is given.
---@class tumble.Generic
---@field anchor tumble.Vec3 # In world space.
---@field rotation? tumble.Quat # The orientation of the joint's axes in world space. If left out, they are the world's axes.
---@field linear? tumble.JointAxes # The axes along which it slides.
---@field angular? tumble.JointAxes # The axes about which it turns.

---Three axes of a generic joint. One that is left out is locked.
---@class tumble.JointAxes
---@field x? tumble.JointAxis # Frees the joint's X axis.
---@field y? tumble.JointAxis # Frees the joint's Y axis.
---@field z? tumble.JointAxis # Frees the joint's Z axis.

---A free axis of a generic joint.
---@class tumble.JointAxis
---@field limits? number[] # The lowest and highest travel in metres, or angle in radians.
---@field motor? tumble.Motor # Drives this axis.

---Removes a joint.
---@class tumble.RemoveJoint
---@field joint integer|string # The joint to remove.

---Changes a joint's motor. What is left out stays as it is.
---@class tumble.SetMotor
---@field joint integer|string # A hinge, a slider, a ball joint or a generic joint.
---@field speed? number # The speed to drive the joint at, rad/s or m/s. It must be 0 for a ball joint.
---@field max_force? number # The most torque or force that the motor can apply, N m or N. At 0 the joint runs free.
---@field target? number|tumble.Quat # A servo's target: an angle in radians or a travel in metres. In JSON, Lua and TypeScript it may also be a ball joint's rotation.
---@field target_rotation? tumble.Quat # A ball joint's target, as in BallMotor.
---@field stiffness? number # A servo's torque or force for each unit of distance from its target, N m/rad or N/m.
---@field damping? number # The torque or force for each unit by which the joint's speed differs from `speed`, N m s/rad or N s/m.
---@field axis? tumble.GenericAxis # Which axis of a generic joint. It may be left out if just one has a motor, or if just one is free.
---@field keep_speed? boolean # Ignores `speed`. JSON and Lua set this when that is left out, as does TypeScript with a servo key or an axis.
---@field keep_max_force? boolean # Ignores `max_force`, likewise.

---The axes of a generic joint.
---@alias tumble.GenericAxis
---| "linear_x"
---| "linear_y"
---| "linear_z"
---| "angular_x"
---| "angular_y"
---| "angular_z"

---Drives a character.
---@class tumble.Move
---@field body integer|string # A character.
---@field velocity tumble.Vec3 # The walking velocity in m/s, held until the next Move. Its upward part is ignored. Required.
---@field jump? number # The upward speed of a jump, m/s. The character jumps at the next step if it is on the ground, and otherwise not at all.

---Adds a force field.
---@class tumble.AddField
---@field field tumble.ForceField # The field to add. Required.

---A force that acts on bodies at every step, and depends on where they are or how they move.
---@alias tumble.ForceField
---| tumble.ForceField.Attractor
---| tumble.ForceField.Spring
---| tumble.ForceField.Drag
---| tumble.ForceField.Water

---@class tumble.ForceField.Attractor: tumble.Attractor
---@field type "attractor"

---@class tumble.ForceField.Spring: tumble.Spring
---@field type "spring"

---@class tumble.ForceField.Drag: tumble.Drag
---@field type "drag"

---@class tumble.ForceField.Water: tumble.Water
---@field type "water"

---Accelerates every dynamic body toward a point by strength / r^2.
---@class tumble.Attractor
---@field position tumble.Vec3 # The point that it pulls toward, in world space.
---@field strength number # The acceleration at 1 m, m/s^2.
---@field name? string # Lets RemoveField remove it. Unique among its world's fields.

---Pulls one body's centre of mass toward a point with the force F = -stiffness (x - anchor) - damping v.
---@class tumble.Spring
---@field body integer|string # The body to pull.
---@field anchor tumble.Vec3 # The point that it pulls toward, in world space.
---@field stiffness number # The force for each metre between the body's centre of mass and `anchor`, N/m.
---@field damping? number # The force against the body's motion for each m/s of its speed, N s/m.
---@field name? string # Lets RemoveField remove it. Unique among its world's fields.

---Slows every dynamic body with the force F = -coefficient v, where v is the body's velocity.
---@class tumble.Drag
---@field coefficient number # The force against a body's motion for each m/s of its speed, N s/m.
---@field name? string # Lets RemoveField remove it. Unique among its world's fields.

---A box of water, whose top is its surface. Buoyancy acts at the centre of a body's submerged volume.
---@class tumble.Water
---@field min tumble.Vec3 # The box's corner with the least X, Y and Z, in world space. Required.
---@field max tumble.Vec3 # The opposite corner. Its Y is the height of the surface. Required.
---@field density? number # In kg/m^3. A body floats if it is less dense than this. Default: 1000.
---@field flow? tumble.Vec3 # The velocity of the current, m/s. It carries bodies along through `linear_drag`.
---@field linear_drag? number # How fast it slows a body, 1/s. The force is this times the mass of water displaced times the body's velocity relative to `flow`. So with a drag of c, a floating body's speed falls by exp(-c t) in t seconds. Default: 2.
---@field angular_drag? number # How fast it slows a body's spin, 1/s. The rate is this times the mass of water displaced, divided by the body's mass. Default: 2.
---@field name? string # Lets RemoveField remove it. Unique among its world's fields.

---Replaces a body's tag.
---@class tumble.SetTag
---@field body integer|string # The body to change.
---@field tag? string # At most 64 bytes.

---Replaces a body's data.
---@class tumble.SetData
---@field body integer|string # The body to change.
---@field data? string # At most 1,024 bytes.

---Changes the world's key-value state, which holds at most 256 keys.
---@class tumble.SetValue
---@field key string # At most 64 bytes. Required.
---@field value? string # At most 1,024 bytes. If it is empty or left out, the key is removed.

---Takes a kinematic body to a pose at a steady velocity, and stops it there.
---@class tumble.MoveTo
---@field body integer|string # A kinematic body.
---@field position? tumble.Vec3 # The position of the body's origin, m. Where it is now if left out.
---@field rotation? tumble.Quat # A unit quaternion: x, y, z, w. As it is now if left out.
---@field ticks? integer # How many ticks the move takes. Default: 1.

---Pushes dynamic bodies and characters away from a point, once.
---@class tumble.Explode
---@field position tumble.Vec3 # In world space. Required.
---@field radius number # The distance at which the impulse has fallen to 0, m. Required.
---@field impulse number # The impulse on a centre of mass at `position`, N s. A negative one pulls. Required.
---@field cover? boolean # If true, a body is not pushed when a static body lies between `position` and its centre of mass.
---@field mask? integer # The collision layers that it pushes, a bit for each. Default: 4294967295.

---Sets a vehicle's controls, which hold until the next Drive.
---@class tumble.Drive
---@field body integer|string # A vehicle.
---@field throttle? number # The fraction of full torque, from -1 to 1. Negative drives in reverse.
---@field steer? number # The fraction of each wheel's `max_steer`, from -1 to 1. Positive is left.
---@field brake? number # The fraction of each wheel's `max_brake`, from 0 to 1.
---@field handbrake? number # The fraction of each wheel's `max_handbrake`, from 0 to 1. It adds to `brake`.

---Removes a field that has a name.
---@class tumble.RemoveField
---@field field string # The field's name. Required.

---Reads a joint's angle, travel or length, its speed, and the force and torque that it bears.
---@class tumble.JointState
---@field joint integer|string # The joint to read.
---@field axis? tumble.GenericAxis # For a generic joint, the axis to read. Its first free one if left out.

---Lists what a body touches.
---@class tumble.Contacts
---@field body integer|string # The body to ask about.

---Makes the bodies and joints of one of the scene's prefabs, which the sender then owns.
---@class tumble.SpawnPrefab
---@field prefab string # The prefab's name. Required.
---@field name? string # The name of its first body. Each other body or joint that has a name in the prefab is called this name, "/" and its own, such as "car/trailer". If left out, none has a name.
---@field position? tumble.Vec3 # Where the prefab's origin goes, m.
---@field rotation? tumble.Quat # A unit quaternion: x, y, z, w.
---@field velocity? tumble.Vec3 # In world space, m/s. It is added to the velocity of each body that can move.

---Changes one key of a body's memory, which is what its control script keeps from tick to tick. Only rules, scenes and admins may give this command.
---@class tumble.SetMemory
---@field body integer|string # The body to change.
---@field key string # The key to change. A memory has at most 32 keys, whose names have at most 256 bytes in all. Required.
---@field value? number # The new value, which is 0 or 1 for a boolean. If it is left out, the key is removed.
---@field kind? tumble.MemoryKind # The type that the value has in Lua.

---The type that a value in a body's memory has in Lua.
---@alias tumble.MemoryKind
---| "number"
---| "integer"
---| "boolean"

---The one way to change or query a world, for scene files, rules and clients alike.
---@alias tumble.received.Action
---| tumble.received.Action.Spawn
---| tumble.received.Action.Despawn
---| tumble.received.Action.Force
---| tumble.received.Action.Torque
---| tumble.received.Action.Impulse
---| tumble.received.Action.Set
---| tumble.received.Action.RayCast
---| tumble.received.Action.ShapeCast
---| tumble.received.Action.Overlap
---| tumble.received.Action.AddJoint
---| tumble.received.Action.RemoveJoint
---| tumble.received.Action.SetMotor
---| tumble.received.Action.Move
---| tumble.received.Action.AddField
---| tumble.received.Action.SetTag
---| tumble.received.Action.SetData
---| tumble.received.Action.SetValue
---| tumble.received.Action.MoveTo
---| tumble.received.Action.Explode
---| tumble.received.Action.Drive
---| tumble.received.Action.RemoveField
---| tumble.received.Action.JointState
---| tumble.received.Action.Contacts
---| tumble.received.Action.SpawnPrefab
---| tumble.received.Action.SetMemory

---@class tumble.received.Action.Spawn: tumble.received.Spawn
---@field type "spawn"

---@class tumble.received.Action.Despawn: tumble.received.Despawn
---@field type "despawn"

---@class tumble.received.Action.Force: tumble.received.Force
---@field type "force"

---@class tumble.received.Action.Torque: tumble.received.Torque
---@field type "torque"

---@class tumble.received.Action.Impulse: tumble.received.Impulse
---@field type "impulse"

---@class tumble.received.Action.Set: tumble.received.Set
---@field type "set"

---@class tumble.received.Action.RayCast: tumble.received.RayCast
---@field type "ray_cast"

---@class tumble.received.Action.ShapeCast: tumble.received.ShapeCast
---@field type "shape_cast"

---@class tumble.received.Action.Overlap: tumble.received.Overlap
---@field type "overlap"

---@class tumble.received.Action.AddJoint: tumble.received.AddJoint
---@field type "add_joint"

---@class tumble.received.Action.RemoveJoint: tumble.received.RemoveJoint
---@field type "remove_joint"

---@class tumble.received.Action.SetMotor: tumble.received.SetMotor
---@field type "set_motor"

---@class tumble.received.Action.Move: tumble.received.Move
---@field type "move"

---@class tumble.received.Action.AddField: tumble.received.AddField
---@field type "add_field"

---@class tumble.received.Action.SetTag: tumble.received.SetTag
---@field type "set_tag"

---@class tumble.received.Action.SetData: tumble.received.SetData
---@field type "set_data"

---@class tumble.received.Action.SetValue: tumble.received.SetValue
---@field type "set_value"

---@class tumble.received.Action.MoveTo: tumble.received.MoveTo
---@field type "move_to"

---@class tumble.received.Action.Explode: tumble.received.Explode
---@field type "explode"

---@class tumble.received.Action.Drive: tumble.received.Drive
---@field type "drive"

---@class tumble.received.Action.RemoveField: tumble.received.RemoveField
---@field type "remove_field"

---@class tumble.received.Action.JointState: tumble.received.JointState
---@field type "joint_state"

---@class tumble.received.Action.Contacts: tumble.received.Contacts
---@field type "contacts"

---@class tumble.received.Action.SpawnPrefab: tumble.received.SpawnPrefab
---@field type "spawn_prefab"

---@class tumble.received.Action.SetMemory: tumble.received.SetMemory
---@field type "set_memory"

---Makes a body that the sender owns. The result carries its id.
---@class tumble.received.Spawn
---@field body tumble.received.BodyDef # The body to make. Required.

---Everything needed to make a body.
---@class tumble.received.BodyDef
---@field name string # Unique in its world. If left out, the body is called "#" and its id.
---@field shape tumble.received.Shape # In the body's own frame. Required.
---@field motion? tumble.received.Motion # If left out, a plane, a mesh or a height field is static, a character is kinematic, and any other body is dynamic.
---@field position tumble.Vector # The position of the body's origin, m.
---@field rotation tumble.Quaternion # A unit quaternion: x, y, z, w.
---@field velocity tumble.Vector # The velocity of its centre of mass, m/s.
---@field angular_velocity tumble.Vector # About the world's axes, rad/s.
---@field mass? number # In kg. Give at most one of mass and density.
---@field density? number # In kg/m^3. The density is 1,000 if neither it nor a mass is given.
---@field friction number # The coefficient of friction. Two bodies in contact use the geometric mean of theirs.
---@field restitution number # Bounciness: the speed of separation divided by the speed of approach. Two bodies in contact use the larger of theirs.
---@field linear_damping number # In 1/s. A damping of c multiplies the velocity by exp(-c t) in t seconds.
---@field angular_damping number # In 1/s. A damping of c multiplies the angular velocity by exp(-c t) in t seconds.
---@field gravity_scale number # Multiplies the world's gravity.
---@field trigger boolean # A trigger (sensor) reports what enters and leaves it, and pushes nothing.
---@field layer integer # Its collision layers, a bit for each. Two bodies collide when each one's mask shares a bit with the other's layer.
---@field mask integer # The collision layers that it collides with, a bit for each.
---@field bullet boolean # Uses continuous collision detection at any speed, and against triggers too. Fast bodies have it without this.
---@field character? tumble.received.Character # Makes a capsule a character.
---@field global boolean # Puts the body in every client's view, however far away it is.
---@field tag string # What kind of thing it is to the game: at most 64 bytes.
---@field data string # Any other text that the game keeps with it: at most 1,024 bytes.
---@field enabled boolean # If false, the body is out of the simulation and of queries. It keeps its id, its state and its joints.
---@field lock_position boolean[] # The world's axes along which a dynamic body cannot move.
---@field lock_rotation boolean[] # The world's axes about which a dynamic body cannot turn.
---@field center_of_mass? tumble.Vector # In the body's frame, m. If left out, it follows from the shape.
---@field inertia? tumble.Vector # The moments of inertia about the body's axes, kg m^2. If left out, they follow from the shape and the mass.
---@field rolling_resistance number # Rolling is opposed by a torque of up to this number times the normal force times the radius. Two bodies in contact use the larger of theirs.
---@field surface_velocity tumble.Vector # Makes it a conveyor belt: the velocity of its surface in the body's frame, m/s.
---@field one_way tumble.Vector # Makes it a one-way platform, unless it is zero: a direction in the body's frame. The body is solid only to what comes from that side.
---@field group integer # Bodies with the same group, other than 0, do not collide.
---@field vehicle? tumble.received.Vehicle # Gives it wheels.
---@field visual string # What a client should draw for it, such as "level.glb#Crate" or a name of the game's own: at most 256 bytes.
---@field visible_to? tumble.received.Visibility # Hides it from all but these players and teams, its owner and admins. Only rules, scenes and admins may give it.

---The geometry of a body or a query.
---@alias tumble.received.Shape
---| tumble.received.Shape.Plane
---| tumble.received.Shape.Sphere
---| tumble.received.Shape.Box
---| tumble.received.Shape.Capsule
---| tumble.received.Shape.Aabb
---| tumble.received.Shape.Cylinder
---| tumble.received.Shape.Hull
---| tumble.received.Shape.Compound
---| tumble.received.Shape.Mesh
---| tumble.received.Shape.HeightField

---@class tumble.received.Shape.Plane: tumble.received.Plane
---@field type "plane"

---@class tumble.received.Shape.Sphere: tumble.received.Sphere
---@field type "sphere"

---@class tumble.received.Shape.Box: tumble.received.Box
---@field type "box"

---@class tumble.received.Shape.Capsule: tumble.received.Capsule
---@field type "capsule"

---@class tumble.received.Shape.Aabb: tumble.received.Aabb
---@field type "aabb"

---@class tumble.received.Shape.Cylinder: tumble.received.Cylinder
---@field type "cylinder"

---@class tumble.received.Shape.Hull: tumble.received.Hull
---@field type "hull"

---@class tumble.received.Shape.Compound: tumble.received.Compound
---@field type "compound"

---@class tumble.received.Shape.Mesh: tumble.received.Mesh
---@field type "mesh"

---@class tumble.received.Shape.HeightField: tumble.received.HeightField
---@field type "height_field"

---An infinite plane, solid on the side away from its normal: the points P with P . normal + d = 0. Always static.
---@class tumble.received.Plane
---@field normal tumble.Vector # Points out of the solid. (0, 1, 0) if left out.
---@field d number # The origin's height above the plane, m.
---@field scale? number[] # Multiplies its size along each axis.

---A sphere centred on the origin.
---@class tumble.received.Sphere
---@field radius number # In metres. Required.
---@field scale? number[] # Multiplies its size along each axis.

---An oriented box.
---@class tumble.received.Box
---@field half_extents tumble.Vector # Half its size on each axis, m. Required.
---@field scale? number[] # Multiplies its size along each axis.

---The points within `radius` of a segment.
---@class tumble.received.Capsule
---@field start tumble.Vector # One end of the segment. Required.
---@field end tumble.Vector # The other end of the segment. Required.
---@field radius number # In metres. Required.
---@field scale? number[] # Multiplies its size along each axis.

---A box that never rotates.
---@class tumble.received.Aabb
---@field half_extents tumble.Vector # Half its size on each axis, m. Required.
---@field scale? number[] # Multiplies its size along each axis.

---A cylinder along Y, centred on the origin.
---@class tumble.received.Cylinder
---@field radius number # In metres. Required.
---@field half_height number # In metres. Required.
---@field scale? number[] # Multiplies its size along each axis.

---The convex hull of the points.
---@class tumble.received.Hull
---@field points integer # The points must enclose a volume, or in 2D an area.
---@field scale? number[] # Multiplies its size along each axis.
---@field file string # An OBJ or glTF file in place of the points, relative to the scene's folder. Only a scene file may give it.

---Solids that move as one.
---@class tumble.received.Compound
---@field children tumble.received.CompoundChild[] # The parts of the compound. Required.
---@field scale? number[] # Multiplies its size along each axis.

---A solid or a compound, placed in its parent.
---@class tumble.received.CompoundChild
---@field shape tumble.received.Shape # Not a plane, a mesh or a height field. Required.
---@field position tumble.Vector # In its parent's frame.
---@field rotation tumble.Quaternion # A unit quaternion, in its parent's frame.
---@field friction? number # If left out, it is that of the enclosing compound child, or else the body's.
---@field restitution? number # If left out, it is that of the enclosing compound child, or else the body's.

---A surface of triangles. Static or kinematic.
---@class tumble.received.Mesh
---@field vertices integer # In metres.
---@field triangles integer # Indices of vertices from 0, counter-clockwise from outside.
---@field file string # An OBJ or glTF file in place of the two lists, relative to the scene's folder. Only a scene file may give it.
---@field scale? number[] # Multiplies its size along each axis.
---@field materials tumble.received.Material[] # The materials that `triangle_materials` chooses from: at most 256.
---@field triangle_materials integer # For each triangle, an index into `materials`, from 0.

---The friction and restitution of some of a mesh's triangles.
---@class tumble.received.Material
---@field friction? number # The body's if left out.
---@field restitution? number # The body's if left out.

---Terrain as a grid of heights, whose first sample is above the origin. Always static.
---@class tumble.received.HeightField
---@field heights integer # In metres. Each row runs along +X, and the rows follow one another along +Z. Required.
---@field cell_size number # The distance between samples, m.
---@field scale? number[] # Multiplies its size along each axis.

---@alias tumble.received.Motion
---| "dynamic" # Moved by forces and contacts.
---| "static" # Never moves, unless a command gives it a new position or rotation.
---| "kinematic" # Moves at the velocity that it is given, whatever is in the way, as a lift does.

---Makes a capsule a character: a kinematic body that falls, climbs steps, and walks and jumps as Move asks.
---@class tumble.received.Character
---@field step_height number # The highest step that it climbs without jumping, m.
---@field max_slope number # The steepest ground that it can stand on, radians. It slides down any that is steeper.
---@field push_force number # The most force with which it pushes a dynamic body or a pushable character, N.
---@field mass number # In kg. It sets the character's weight on a dynamic body, and how much an impulse changes its velocity.
---@field acceleration? number # How fast its velocity changes toward that of its last Move, m/s^2. If left out, the change is instant.
---@field braking? number # How fast it slows while Move asks for no velocity, m/s^2. If left out, it stops walking at once, and a slide after a knockback slows at 5 m/s^2.
---@field air_control number # Multiplies `acceleration` and `braking` while it is in the air, from 0 to 1. Where those are instant, any value above 0 gives full control.
---@field grip boolean # Makes ice slippery: friction with the ground then limits its acceleration, its braking and its push.
---@field pushable boolean # Dynamic bodies, other characters, joints, fields and water move it as they would a body of its `mass`. It stays upright.
---@field contact_events boolean # Gives it contact events with static and kinematic bodies and other characters. It always has them with dynamic bodies.

---Gives a body wheels, which act while it is dynamic. Up is the body's +Y.
---@class tumble.received.Vehicle
---@field forward tumble.Vector # The direction in which it drives, in the body's frame. Its Y part is ignored. (0, 0, -1) if left out.
---@field wheels tumble.received.Wheel[] # Its wheels, of which it needs at least one. Required.
---@field engine? tumble.received.Engine # Drives the wheels through a gearbox. If left out, each wheel's torque is the throttle times its own `max_torque`.
---@field differentials tumble.received.Differential[] # The pairs of wheels that the engine drives. If there are none, an engine gives every wheel the same torque.
---@field anti_roll_bars tumble.received.AntiRollBar[] # Springs between pairs of wheels, which make the body lean less in turns.

---A wheel with its spring, tyre and brake.
---@class tumble.received.Wheel
---@field position tumble.Vector # The wheel's centre in the body's frame, with the suspension fully extended, m. Required.
---@field radius number # The tyre's outer radius, m. Required.
---@field travel number # How far the wheel can rise along the body's +Y before the suspension meets its hard stop, m.
---@field stiffness number # The suspension spring's force for each metre of compression, N/m. The default suits a load of 300 kg.
---@field damping number # The suspension damper's force for each m/s of compression or extension, N s/m.
---@field friction number # The tyre's coefficient of friction. Its peak grip uses the geometric mean of this and the ground's `friction`.
---@field max_torque number # The torque that drives this wheel at full throttle, N m. It is ignored if the vehicle has an engine.
---@field max_brake number # The torque that brakes this wheel at full `brake`, N m.
---@field max_steer number # The steering angle at full `steer`, radians. The inner wheel of a turn steers more than this, and the outer less (Ackermann steering). A negative angle steers the other way.
---@field max_handbrake? number # The torque that brakes this wheel at full `handbrake`, N m. If left out, it is `max_brake` for a wheel that does not steer, and otherwise 0.
---@field width? number # The tyre's width, m. If left out, it is 0.6 times the radius.
---@field inertia? number # The wheel's moment of inertia about its axle, kg m^2. If left out, it is that of a hoop of the same radius, with an equal share of 3% of the body's mass.

---An engine with an automatic gearbox. It drives the vehicle's differentials.
---@class tumble.received.Engine
---@field max_torque number # The engine's peak torque at full throttle, before the gears multiply it, N m. Required.
---@field idle_rpm number # The engine's lowest speed. When the wheels turn too slowly for it the clutch slips, so it never stalls.
---@field max_rpm number # The rev limit: the engine does not drive the wheels beyond this speed.
---@field torque_curve number[] # The torque as fractions of `max_torque`, at evenly spaced speeds from 0 to `max_rpm`, with straight lines between. If left out, the torque is `max_torque` at any speed.
---@field braking number # Engine braking: the torque that slows the engine with no throttle, as a fraction of `max_torque`. That is at `max_rpm`, and it falls in proportion to the speed.
---@field gears number[] # The forward gear ratios, first gear first, each less than the one before. If left out, there is one ratio of 1.
---@field reverse_gear number # The reverse gear's ratio, as a positive number.
---@field final_drive number # Multiplies every gear's ratio. The product is how many times the engine turns for one turn of the wheels.
---@field shift_time number # How long the engine gives no torque during a change of forward gear, s.

---Shares an engine's torque between two wheels.
---@class tumble.received.Differential
---@field left integer # The left wheel's index in `wheels`, counted from 0. Required.
---@field right integer # The right wheel's index in `wheels`, counted from 0. Required.
---@field share number # It gets the engine's torque times this number, divided by the sum of all the differentials' shares.
---@field lock number # 0 is open, and gives both wheels the same torque. 1 is locked, and gives both the same spin. Between is limited slip: their torques differ by at most `lock` times their sum.

---A spring on the difference between two wheels' compressions.
---@class tumble.received.AntiRollBar
---@field left integer # The left wheel's index in `wheels`, counted from 0. Required.
---@field right integer # The right wheel's index in `wheels`, counted from 0. Required.
---@field stiffness number # The force on each wheel for each metre of difference between their compressions, N/m. Required.

---Who sees a body, besides its owner and admins. With both lists empty, nobody else does.
---@class tumble.received.Visibility
---@field players integer[] # At most 256 players' ids.
---@field teams string[] # At most 16 names of teams.

---Removes a body and its joints.
---@class tumble.received.Despawn
---@field body integer|string # The body to remove.

---Pushes a dynamic body for some ticks.
---@class tumble.received.Force
---@field body integer|string # The body to push.
---@field force tumble.Vector # In world space, N. Required.
---@field point? tumble.Vector # Where it acts, in world space. The point then moves with the body. The centre of mass if left out.
---@field ticks integer # How many whole ticks it acts.

---Turns a dynamic body for some ticks.
---@class tumble.received.Torque
---@field body integer|string # The body to turn.
---@field torque tumble.Vector # In world space, N m. Required.
---@field ticks integer # How many whole ticks it acts.

---Changes the momentum of a dynamic body or a character at once.
---@class tumble.received.Impulse
---@field body integer|string # The body to push.
---@field impulse tumble.Vector # In world space, N s. Required.
---@field point? tumble.Vector # Where it acts, in world space. The centre of mass if left out.

---Changes any key of a body but its name. What is left out stays as it is.
---@class tumble.received.Set
---@field body integer|string # The body to change.
---@field position? tumble.Vector # The position of the body's origin, m.
---@field rotation? tumble.Quaternion # A unit quaternion: x, y, z, w.
---@field velocity? tumble.Vector # The velocity of its centre of mass, m/s.
---@field angular_velocity? tumble.Vector # About the world's axes, rad/s.
---@field enabled? boolean # False takes the body out of the simulation and of queries, and true puts it back.
---@field shape? tumble.received.Shape # In the body's own frame. A body that was given a `mass` keeps it, and any other keeps its density.
---@field motion? tumble.received.Motion # Making a character dynamic lets it go limp, and making it kinematic again stands it up.
---@field mass? number # In kg. Give at most one of mass and density.
---@field density? number # In kg/m^3. It replaces a `mass` that was given before.
---@field friction? number # The coefficient of friction. Two bodies in contact use the geometric mean of theirs.
---@field restitution? number # Bounciness: the speed of separation divided by the speed of approach. Two bodies in contact use the larger of theirs.
---@field linear_damping? number # In 1/s. A damping of c multiplies the velocity by exp(-c t) in t seconds.
---@field angular_damping? number # In 1/s. A damping of c multiplies the angular velocity by exp(-c t) in t seconds.
---@field gravity_scale? number # Multiplies the world's gravity.
---@field trigger? boolean # A trigger (sensor) reports what enters and leaves it, and pushes nothing.
---@field layer? integer # Its collision layers, a bit for each. Two bodies collide when each one's mask shares a bit with the other's layer.
---@field mask? integer # The collision layers that it collides with, a bit for each.
---@field bullet? boolean # Uses continuous collision detection at any speed, and against triggers too. Fast bodies have it without this.
---@field character? tumble.received.Character # Makes it a character, or replaces all its settings.
---@field global? boolean # Puts the body in every client's view, however far away it is.
---@field tag? string # What kind of thing it is to the game: at most 64 bytes.
---@field data? string # Any other text that the game keeps with it: at most 1,024 bytes.
---@field lock_position? boolean[] # The world's axes along which a dynamic body cannot move.
---@field lock_rotation? boolean[] # The world's axes about which a dynamic body cannot turn.
---@field center_of_mass? tumble.Vector # In the body's frame, m.
---@field inertia? tumble.Vector # The moments of inertia about the body's axes, kg m^2.
---@field rolling_resistance? number # Rolling is opposed by a torque of up to this number times the normal force times the radius. Two bodies in contact use the larger of theirs.
---@field surface_velocity? tumble.Vector # Makes it a conveyor belt: the velocity of its surface in the body's frame, m/s.
---@field one_way? tumble.Vector # Makes it a one-way platform, unless it is zero: a direction in the body's frame. The body is solid only to what comes from that side.
---@field group? integer # Bodies with the same group, other than 0, do not collide.
---@field vehicle? tumble.received.Vehicle # Gives it wheels, or replaces all of them.
---@field remove tumble.received.RemovableKey[] # The keys to take away, as if the body had never been given them.
---@field owner? integer # The id of the player to hand it to, or 0 for the server. Only rules and scenes may give this key.
---@field visual? string # What a client should draw for it, such as "level.glb#Crate" or a name of the game's own: at most 256 bytes.
---@field visible_to? tumble.received.Visibility # Hides it from all but these players and teams, its owner and admins. Only rules, scenes and admins may give it.

---The optional keys that Set can take away from a body.
---@alias tumble.received.RemovableKey
---| "character"
---| "vehicle"
---| "center_of_mass"
---| "inertia"
---| "visible_to"

---Finds the nearest body on a segment.
---@class tumble.received.RayCast
---@field from tumble.Vector # Where it starts.
---@field to tumble.Vector # Where it ends.
---@field all boolean # Asks for the first hit on every body, besides the nearest.
---@field mask integer # The collision layers that it sees, a bit for each.
---@field triggers boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the first body that a moving shape touches.
---@class tumble.received.ShapeCast
---@field shape tumble.received.Shape # Convex, or a compound.
---@field from tumble.Vector # Where the shape's origin starts.
---@field to tumble.Vector # Where it ends.
---@field rotation tumble.Quaternion # A unit quaternion: x, y, z, w.
---@field mask integer # The collision layers that it sees, a bit for each.
---@field triggers boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the bodies that a shape touches.
---@class tumble.received.Overlap
---@field shape tumble.received.Shape # Convex, or a compound.
---@field position tumble.Vector # The position of the shape's origin.
---@field rotation tumble.Quaternion # A unit quaternion: x, y, z, w.
---@field mask integer # The collision layers that it sees, a bit for each.
---@field triggers boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.

---Makes a joint that the sender owns. The result carries its id.
---@class tumble.received.AddJoint
---@field joint tumble.received.JointDef # The joint to make. Required.

---Joins a body to another or to the world. A joint goes when either body does.
---@alias tumble.received.JointDef
---| tumble.received.JointDef.Fixed
---| tumble.received.JointDef.Ball
---| tumble.received.JointDef.Hinge
---| tumble.received.JointDef.Slider
---| tumble.received.JointDef.Distance
---| tumble.received.JointDef.Generic

---@class tumble.received.JointDef.Fixed: tumble.received.JointDefKeys, tumble.received.Fixed
---@field type "fixed"

---@class tumble.received.JointDef.Ball: tumble.received.JointDefKeys, tumble.received.Ball
---@field type "ball"

---@class tumble.received.JointDef.Hinge: tumble.received.JointDefKeys, tumble.received.Hinge
---@field type "hinge"

---@class tumble.received.JointDef.Slider: tumble.received.JointDefKeys, tumble.received.Slider
---@field type "slider"

---@class tumble.received.JointDef.Distance: tumble.received.JointDefKeys, tumble.received.Distance
---@field type "distance"

---@class tumble.received.JointDef.Generic: tumble.received.JointDefKeys, tumble.received.Generic
---@field type "generic"

---@class tumble.received.JointDefKeys
---@field name string # Unique among its world's joints. If left out, the joint is called "#" and its id.
---@field a integer|string # The first body, which is required.
---@field b? integer|string # The second body, or the world if left out.
---@field break_force? number # It breaks if its force, as a mean over one tick, exceeds this, N. If left out, no force breaks it.
---@field break_torque? number # It breaks if its torque about a's anchor, as a mean over one tick, exceeds this, N m. If left out, no torque breaks it.
---@field collide boolean # Lets the two bodies collide with each other.

---Welds the bodies together.
---@class tumble.received.Fixed
---@field anchor tumble.Vector # In world space.

---Lets the bodies turn about a point.
---@class tumble.received.Ball
---@field anchor tumble.Vector # In world space.
---@field axis? tumble.Vector # The axis of `cone` and `twist`, in world space. From the anchor toward a's centre of mass if left out.
---@field cone? number # The most that the axis may swing, radians.
---@field twist? number[] # The lowest and highest angle about the axis, radians.
---@field motor? tumble.received.BallMotor # Holds a pose, like a muscle.

---A spring that turns a ball joint toward a pose.
---@class tumble.received.BallMotor
---@field target tumble.Quaternion # The rotation of `a` relative to `b` to hold, measured from their pose when the joint was made, in the world's axes of that time. If left out, it holds that pose.
---@field stiffness number # The torque for each radian between the pose and `target`, N m/rad.
---@field damping number # The torque against the joint's turning for each rad/s, N m s/rad.
---@field max_force number # The most torque that it can apply, N m.

---Lets the bodies turn about an axis.
---@class tumble.received.Hinge
---@field anchor tumble.Vector # In world space.
---@field axis tumble.Vector # In world space.
---@field limits? number[] # The lowest and highest angle, radians.
---@field motor? tumble.received.Motor # Drives the hinge. Its `max_force` is a torque.

---Drives a joint at a speed, or as a servo toward a target.
---@class tumble.received.Motor
---@field speed number # The speed that it drives the joint at, rad/s or m/s. At 0 it is a brake. With a `target`, it matters only to `damping`.
---@field max_force number # The most torque or force that it can apply, N m or N. At 0 the joint runs free.
---@field target? number # An angle in radians or a travel in metres. It makes the motor a servo: a spring toward the target, which needs a `stiffness`.
---@field stiffness number # A servo's torque or force for each unit of distance from `target`, N m/rad or N/m. It does nothing without a `target`.
---@field damping number # The torque or force for each unit by which the joint's speed differs from `speed`, N m s/rad or N s/m. With neither this nor a `target`, the motor holds `speed` rigidly.

---Lets the bodies slide along an axis.
---@class tumble.received.Slider
---@field anchor tumble.Vector # In world space.
---@field axis tumble.Vector # In world space.
---@field limits? number[] # The lowest and highest travel, m.
---@field motor? tumble.received.Motor # Drives the slider.

---Holds two points at a distance. With neither limits nor a spring it is a rod. Limits from 0 make a rope.
---@class tumble.received.Distance
---@field anchor_a tumble.Vector # On `a`, in world space.
---@field anchor_b tumble.Vector # On `b`, in world space.
---@field limits? number[] # The least and greatest length, m.
---@field spring? tumble.received.JointSpring # Pulls the joint toward a length.

---Pulls a distance joint toward a length.
---@class tumble.received.JointSpring
---@field stiffness number # The force for each metre by which the length differs from `rest_length`, N/m. It both pulls and pushes.
---@field damping number # The force against a change of length for each m/s, N s/m.
---@field rest_length? number # The length at which the spring gives no force, m. If left out, it is the length when the joint is made.

---A joint with six axes, each of which is locked unless it is given.
---@class tumble.received.Generic
---@field anchor tumble.Vector # In world space.
---@field rotation tumble.Quaternion # The orientation of the joint's axes in world space. If left out, they are the world's axes.
---@field linear tumble.received.JointAxes # The axes along which it slides.
---@field angular tumble.received.JointAxes # The axes about which it turns.

---Three axes of a generic joint. One that is left out is locked.
---@class tumble.received.JointAxes
---@field x? tumble.received.JointAxis # Frees the joint's X axis.
---@field y? tumble.received.JointAxis # Frees the joint's Y axis.
---@field z? tumble.received.JointAxis # Frees the joint's Z axis.

---A free axis of a generic joint.
---@class tumble.received.JointAxis
---@field limits? number[] # The lowest and highest travel in metres, or angle in radians.
---@field motor? tumble.received.Motor # Drives this axis.

---Removes a joint.
---@class tumble.received.RemoveJoint
---@field joint integer|string # The joint to remove.

---Changes a joint's motor. What is left out stays as it is.
---@class tumble.received.SetMotor
---@field joint integer|string # A hinge, a slider, a ball joint or a generic joint.
---@field speed number # The speed to drive the joint at, rad/s or m/s. It must be 0 for a ball joint.
---@field max_force number # The most torque or force that the motor can apply, N m or N. At 0 the joint runs free.
---@field target? number # A servo's target: an angle in radians or a travel in metres. In JSON, Lua and TypeScript it may also be a ball joint's rotation.
---@field target_rotation? tumble.Quaternion # A ball joint's target, as in BallMotor.
---@field stiffness? number # A servo's torque or force for each unit of distance from its target, N m/rad or N/m.
---@field damping? number # The torque or force for each unit by which the joint's speed differs from `speed`, N m s/rad or N s/m.
---@field axis? tumble.received.GenericAxis # Which axis of a generic joint. It may be left out if just one has a motor, or if just one is free.
---@field keep_speed boolean # Ignores `speed`. JSON and Lua set this when that is left out, as does TypeScript with a servo key or an axis.
---@field keep_max_force boolean # Ignores `max_force`, likewise.

---The axes of a generic joint.
---@alias tumble.received.GenericAxis
---| "linear_x"
---| "linear_y"
---| "linear_z"
---| "angular_x"
---| "angular_y"
---| "angular_z"

---Drives a character.
---@class tumble.received.Move
---@field body integer|string # A character.
---@field velocity tumble.Vector # The walking velocity in m/s, held until the next Move. Its upward part is ignored. Required.
---@field jump number # The upward speed of a jump, m/s. The character jumps at the next step if it is on the ground, and otherwise not at all.

---Adds a force field.
---@class tumble.received.AddField
---@field field tumble.received.ForceField # The field to add. Required.

---A force that acts on bodies at every step, and depends on where they are or how they move.
---@alias tumble.received.ForceField
---| tumble.received.ForceField.Attractor
---| tumble.received.ForceField.Spring
---| tumble.received.ForceField.Drag
---| tumble.received.ForceField.Water

---@class tumble.received.ForceField.Attractor: tumble.received.Attractor
---@field type "attractor"

---@class tumble.received.ForceField.Spring: tumble.received.Spring
---@field type "spring"

---@class tumble.received.ForceField.Drag: tumble.received.Drag
---@field type "drag"

---@class tumble.received.ForceField.Water: tumble.received.Water
---@field type "water"

---Accelerates every dynamic body toward a point by strength / r^2.
---@class tumble.received.Attractor
---@field position tumble.Vector # The point that it pulls toward, in world space.
---@field strength number # The acceleration at 1 m, m/s^2.
---@field name string # Lets RemoveField remove it. Unique among its world's fields.

---Pulls one body's centre of mass toward a point with the force F = -stiffness (x - anchor) - damping v.
---@class tumble.received.Spring
---@field body integer|string # The body to pull.
---@field anchor tumble.Vector # The point that it pulls toward, in world space.
---@field stiffness number # The force for each metre between the body's centre of mass and `anchor`, N/m.
---@field damping number # The force against the body's motion for each m/s of its speed, N s/m.
---@field name string # Lets RemoveField remove it. Unique among its world's fields.

---Slows every dynamic body with the force F = -coefficient v, where v is the body's velocity.
---@class tumble.received.Drag
---@field coefficient number # The force against a body's motion for each m/s of its speed, N s/m.
---@field name string # Lets RemoveField remove it. Unique among its world's fields.

---A box of water, whose top is its surface. Buoyancy acts at the centre of a body's submerged volume.
---@class tumble.received.Water
---@field min tumble.Vector # The box's corner with the least X, Y and Z, in world space. Required.
---@field max tumble.Vector # The opposite corner. Its Y is the height of the surface. Required.
---@field density number # In kg/m^3. A body floats if it is less dense than this.
---@field flow tumble.Vector # The velocity of the current, m/s. It carries bodies along through `linear_drag`.
---@field linear_drag number # How fast it slows a body, 1/s. The force is this times the mass of water displaced times the body's velocity relative to `flow`. So with a drag of c, a floating body's speed falls by exp(-c t) in t seconds.
---@field angular_drag number # How fast it slows a body's spin, 1/s. The rate is this times the mass of water displaced, divided by the body's mass.
---@field name string # Lets RemoveField remove it. Unique among its world's fields.

---Replaces a body's tag.
---@class tumble.received.SetTag
---@field body integer|string # The body to change.
---@field tag string # At most 64 bytes.

---Replaces a body's data.
---@class tumble.received.SetData
---@field body integer|string # The body to change.
---@field data string # At most 1,024 bytes.

---Changes the world's key-value state, which holds at most 256 keys.
---@class tumble.received.SetValue
---@field key string # At most 64 bytes. Required.
---@field value string # At most 1,024 bytes. If it is empty or left out, the key is removed.

---Takes a kinematic body to a pose at a steady velocity, and stops it there.
---@class tumble.received.MoveTo
---@field body integer|string # A kinematic body.
---@field position? tumble.Vector # The position of the body's origin, m. Where it is now if left out.
---@field rotation? tumble.Quaternion # A unit quaternion: x, y, z, w. As it is now if left out.
---@field ticks integer # How many ticks the move takes.

---Pushes dynamic bodies and characters away from a point, once.
---@class tumble.received.Explode
---@field position tumble.Vector # In world space. Required.
---@field radius number # The distance at which the impulse has fallen to 0, m. Required.
---@field impulse number # The impulse on a centre of mass at `position`, N s. A negative one pulls. Required.
---@field cover boolean # If true, a body is not pushed when a static body lies between `position` and its centre of mass.
---@field mask integer # The collision layers that it pushes, a bit for each.

---Sets a vehicle's controls, which hold until the next Drive.
---@class tumble.received.Drive
---@field body integer|string # A vehicle.
---@field throttle number # The fraction of full torque, from -1 to 1. Negative drives in reverse.
---@field steer number # The fraction of each wheel's `max_steer`, from -1 to 1. Positive is left.
---@field brake number # The fraction of each wheel's `max_brake`, from 0 to 1.
---@field handbrake number # The fraction of each wheel's `max_handbrake`, from 0 to 1. It adds to `brake`.

---Removes a field that has a name.
---@class tumble.received.RemoveField
---@field field string # The field's name. Required.

---Reads a joint's angle, travel or length, its speed, and the force and torque that it bears.
---@class tumble.received.JointState
---@field joint integer|string # The joint to read.
---@field axis? tumble.received.GenericAxis # For a generic joint, the axis to read. Its first free one if left out.

---Lists what a body touches.
---@class tumble.received.Contacts
---@field body integer|string # The body to ask about.

---Makes the bodies and joints of one of the scene's prefabs, which the sender then owns.
---@class tumble.received.SpawnPrefab
---@field prefab string # The prefab's name. Required.
---@field name string # The name of its first body. Each other body or joint that has a name in the prefab is called this name, "/" and its own, such as "car/trailer". If left out, none has a name.
---@field position tumble.Vector # Where the prefab's origin goes, m.
---@field rotation tumble.Quaternion # A unit quaternion: x, y, z, w.
---@field velocity tumble.Vector # In world space, m/s. It is added to the velocity of each body that can move.

---Changes one key of a body's memory, which is what its control script keeps from tick to tick. Only rules, scenes and admins may give this command.
---@class tumble.received.SetMemory
---@field body integer|string # The body to change.
---@field key string # The key to change. A memory has at most 32 keys, whose names have at most 256 bytes in all. Required.
---@field value? number # The new value, which is 0 or 1 for a boolean. If it is left out, the key is removed.
---@field kind tumble.received.MemoryKind # The type that the value has in Lua.

---The type that a value in a body's memory has in Lua.
---@alias tumble.received.MemoryKind
---| "number"
---| "integer"
---| "boolean"

---What became of a command. A refused command changed nothing.
---@class tumble.received.CommandResult
---@field tick integer # The tick of the state that the command ran on.
---@field error string # Why it was refused, naming the field at fault. Left out if it was carried out.
---@field body? integer # The body that a spawn made, or the first body of a prefab.
---@field joint? integer # The joint that an AddJoint made.
---@field hit? tumble.received.Hit # A cast's nearest hit. Left out for a miss.
---@field hits tumble.received.Hit[] # The hits of a ray cast with `all`, nearest first.
---@field bodies integer[] # The bodies that an overlap found or a SpawnPrefab made, oldest first.
---@field moment? number # For a cast that asked for a moment: the moment that the server used.
---@field position? number # For JointState: the joint's angle, travel or length.
---@field speed? number # For JointState: how fast `position` changes, in rad/s or m/s.
---@field force? number # For JointState: the size of the force that the joint bore in the last step, N.
---@field torque? number # For JointState: the size of the torque that the joint bore in the last step, N m.
---@field contacts tumble.received.ContactPoint[] # For Contacts: the points where the body touches others, ordered by the other body, oldest first.

---Where a cast meets a body.
---@class tumble.received.Hit
---@field body? integer
---@field t number # The fraction of the way from `from` to `to`, in [0, 1].
---@field point tumble.Vector
---@field normal tumble.Vector # Points out of the body. At t = 0 it opposes the cast.

---One point where a body touches another.
---@class tumble.received.ContactPoint
---@field body? integer # The other body.
---@field point tumble.Vector
---@field normal tumble.Vector # Points out of the other body.
---@field impulse number # The impulse along the normal in the last step, N s.

---Something that happened in the step that made state `tick`.
---@class tumble.received.Event
---@field tick integer
---@field kind tumble.received.EventKind
---@field a? tumble.EventBody # The older body, or the trigger.
---@field b? tumble.EventBody
---@field point tumble.Vector # For ContactBegin, where the bodies touch. For JointBreak, where the joint was.
---@field normal tumble.Vector # Points from a to b. Only for ContactBegin.
---@field speed number # The speed of approach along the normal, m/s. Only for ContactBegin.
---@field impulse number # The impulse along the normal, N s. Only for ContactBegin.
---@field joint? integer # The joint that broke. Only for JointBreak.

---Every begin or enter gets exactly one end or exit.
---@alias tumble.received.EventKind
---| "contact_begin"
---| "contact_end"
---| "trigger_enter"
---| "trigger_exit"
---| "joint_break" # `joint` is gone. It held `a` to `b`, which is 0 for the world.
---| "out_of_bounds" # `a` left the world's bounds and is gone.

---A named place, such as a spawn point, for rules to look up.
---@class tumble.received.Marker
---@field name string # The name that rules look it up by. Required.
---@field position tumble.Vector # In world space, m.
---@field rotation tumble.Quaternion # A unit quaternion: x, y, z, w.
---@field tag string # What kind of place it is to the game, such as "spawn".
---@field data string # Any other text. For an imported node, its other custom properties as JSON.

---What a vehicle's wheels and engine are doing.
---@class tumble.received.VehicleState
---@field wheels tumble.received.WheelState[] # In the order of the vehicle's `wheels`.
---@field gear integer # The present gear: from 1 up, or -1 for reverse. 0 without an engine.
---@field rpm number # The engine's speed in revolutions a minute, from `idle_rpm` to `max_rpm`. 0 without an engine.

---What a wheel is doing.
---@class tumble.received.WheelState
---@field travel number # How far its suspension is compressed, m. Its centre is this far from its `position` along the body's +Y.
---@field steer number # Its steering angle, radians. Positive is left.
---@field spin number # How fast it turns about its axle, rad/s. Positive rolls forward.
---@field slip number # How fast the tyre slides over the ground, m/s.
---@field grounded boolean # It pressed on something in the last step.
