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
---@operator div(number): tumble.Vector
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

json = {}

---@param value any
---@return string
function json.encode(value) end

---@param text string
---@return any value # Nil for bad text.
---@return string? reason
function json.decode(text) end

---@class tumble.Player
---@field id integer
---@field name string
---@field role "spectator"|"player"|"admin"

---@alias tumble.PlayerRef tumble.Player|integer

---A body of an event, which may have been removed since.
---@class tumble.EventBody
---@field id integer
---@field name string
---@field tag string
---@field owner? integer # Nil for the server.

---@class tumble.Body: tumble.EventBody
---@field data string
---@field motion tumble.received.Motion
---@field mass number
---@field trigger boolean
---@field character boolean
---@field position tumble.Vector
---@field rotation number[]
---@field velocity tumble.Vector
---@field angular_velocity tumble.Vector
---@field asleep boolean
---@field grounded boolean

---What a player does in one tick.
---@class tumble.Input
---@field body? integer # The body that the input drives.
---@field move tumble.Vector
---@field aim tumble.Vector
---@field held integer
---@field pressed integer
---@field jump number
---@field moment number # The fractional tick that the player was drawing, for a lag-compensated cast.

---The functions that a script may define.
---@class tumble.Rules
---@field start? fun() # Called once, in a world that is new or was reset.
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

---@param player tumble.PlayerRef
---@param topic string
---@param data any Becomes JSON unless it is a string.
function world.send(player, topic, data) end

---@param topic string
---@param data any Becomes JSON unless it is a string.
function world.broadcast(topic, data) end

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

---Changes a dynamic body's momentum at once.
---@param keys tumble.Impulse
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.impulse(keys, player) end

---Places a body, or sets its motion. What is left out stays as it is.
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

---Drives a hinge or a slider.
---@param keys tumble.SetMotor
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.set_motor(keys, player) end

---Drives a character.
---@param keys tumble.Move
---@param player? tumble.PlayerRef The player to issue it for. The server if left out.
---@return tumble.received.CommandResult
function world.move(keys, player) end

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

---Makes a body that the sender owns. The result carries its id.
---@class tumble.Spawn
---@field body tumble.BodyDef # The body to make. Required.

---Everything needed to make a body.
---@class tumble.BodyDef
---@field name? string # Unique in its world. If left out, the body is called "#" and its id.
---@field shape tumble.Shape # In the body's own frame. Required.
---@field motion? tumble.Motion # Dynamic if left out, except for shapes that cannot be.
---@field position? tumble.Vec3 # The position of the body's origin, m.
---@field rotation? number[] # A unit quaternion: x, y, z, w.
---@field velocity? tumble.Vec3 # The velocity of its centre of mass, m/s.
---@field angular_velocity? tumble.Vec3 # In rad/s.
---@field mass? number # In kg. Give at most one of mass and density.
---@field density? number # In kg a cubic metre. The density is 1,000 if neither it nor a mass is given.
---@field friction? number # The coefficient of friction. Two bodies in contact use the geometric mean of theirs. Default: 0.6.
---@field restitution? number # Separation speed over approach speed. Two bodies in contact use the larger of theirs.
---@field linear_damping? number # A damping of c scales velocity by exp(-c t).
---@field angular_damping? number # A damping of c scales angular velocity by exp(-c t).
---@field gravity_scale? number # Multiplies the world's gravity. Default: 1.
---@field trigger? boolean # A trigger (sensor) reports what enters and leaves it, and pushes nothing.
---@field layer? integer # A bit set. Two bodies collide when each one's mask shares a bit with the other's layer. Default: 1.
---@field mask? integer # The layers that it collides with. Default: 4294967295.
---@field bullet? boolean # Uses continuous collision detection at any speed, and against triggers too.
---@field character? tumble.Character # Makes a capsule a character.
---@field global? boolean # Puts the body in every client's view, however far away it is.
---@field tag? string # What kind of thing it is to the game: at most 64 bytes.
---@field data? string # Any other text that the game keeps with it: at most 1,024 bytes.
---@field enabled? boolean # If false, the body is out of the simulation and of queries. It keeps its id, its state and its joints. Default: true.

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

---The points with P . normal + d = 0, solid behind. Always static.
---@class tumble.Plane
---@field normal? tumble.Vec3 # Points out of the solid. (0, 1, 0) if left out.
---@field d? number # The origin's height above the plane, m.

---A sphere centred on the origin.
---@class tumble.Sphere
---@field radius number # In metres. Required.

---An oriented box.
---@class tumble.Box
---@field half_extents tumble.Vec3 # Half its size on each axis, m. Required.

---The points within `radius` of a segment.
---@class tumble.Capsule
---@field start tumble.Vec3 # One end of the segment. Required.
---@field end tumble.Vec3 # The other end of the segment. Required.
---@field radius number # In metres. Required.

---A box that never rotates.
---@class tumble.Aabb
---@field half_extents tumble.Vec3 # Half its size on each axis, m. Required.

---A cylinder along Y, centred on the origin.
---@class tumble.Cylinder
---@field radius number # In metres. Required.
---@field half_height number # In metres. Required.

---The convex hull of the points.
---@class tumble.Hull
---@field points number[][] # The points must enclose a volume, or in 2D an area. Required.

---Solids that move as one.
---@class tumble.Compound
---@field children tumble.CompoundChild[] # The parts of the compound. Required.

---A solid or a compound, placed in its parent.
---@class tumble.CompoundChild
---@field shape tumble.Shape # Not a plane, a mesh or a height field. Required.
---@field position? tumble.Vec3 # In its parent's frame.
---@field rotation? number[] # A unit quaternion, in its parent's frame.

---A surface of triangles. Static or kinematic.
---@class tumble.Mesh
---@field vertices? number[][] # In metres.
---@field triangles? integer[][] # Indices of vertices from 0, counter-clockwise from outside.
---@field file? string # An OBJ or glTF file in place of the two lists, for scene files alone. A command that has it is refused.

---A grid of heights, with the first at the origin. Always static.
---@class tumble.HeightField
---@field heights number[][] # Rows along Z of heights along X. Required.
---@field cell_size? number # The distance between samples, m. Default: 1.

---@alias tumble.Motion
---| "dynamic" # Moved by forces and contacts.
---| "static" # Never moves by itself.
---| "kinematic" # Moves at its own velocity, whatever is in the way.

---Makes a capsule a character, which falls, and walks as Move asks.
---@class tumble.Character
---@field step_height? number # The highest ledge that it walks onto, m. Default: 0.3.
---@field max_slope? number # The steepest ground that it stands on, radians. Default: 0.785398163397.
---@field push_force? number # The most that it pushes a dynamic body with, N. Default: 500.
---@field mass? number # What it weighs on a dynamic body, kg. Default: 80.

---Removes a body and its joints.
---@class tumble.Despawn
---@field body integer|string # The body to remove.

---Pushes a dynamic body for some ticks.
---@class tumble.Force
---@field body integer|string # The body to push.
---@field force tumble.Vec3 # Newtons. Required.
---@field point? tumble.Vec3 # Where it acts, in world space. The point then moves with the body. The centre of mass if left out.
---@field ticks? integer # How many whole ticks it acts. Default: 1.

---Turns a dynamic body for some ticks.
---@class tumble.Torque
---@field body integer|string # The body to turn.
---@field torque tumble.Vec3 # Newton metres. Required.
---@field ticks? integer # How many whole ticks it acts. Default: 1.

---Changes a dynamic body's momentum at once.
---@class tumble.Impulse
---@field body integer|string # The body to push.
---@field impulse tumble.Vec3 # Newton seconds. Required.
---@field point? tumble.Vec3 # Where it acts, in world space. The centre of mass if left out.

---Places a body, or sets its motion. What is left out stays as it is.
---@class tumble.Set
---@field body integer|string # The body to change.
---@field position? tumble.Vec3 # The position of the body's origin, m.
---@field rotation? number[] # A unit quaternion: x, y, z, w.
---@field velocity? tumble.Vec3 # The velocity of its centre of mass, m/s.
---@field angular_velocity? tumble.Vec3 # In rad/s.
---@field enabled? boolean # False takes the body out of the simulation and of queries, and true puts it back.

---Finds the nearest body on a segment.
---@class tumble.RayCast
---@field from tumble.Vec3 # Where it starts.
---@field to tumble.Vec3 # Where it ends.
---@field all? boolean # Asks for the first hit on every body, besides the nearest.
---@field mask? integer # The layers that it sees. Default: 4294967295.
---@field triggers? boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the first body that a moving shape touches.
---@class tumble.ShapeCast
---@field shape tumble.Shape # Convex, or a compound.
---@field from tumble.Vec3 # Where the shape's origin starts.
---@field to tumble.Vec3 # Where it ends.
---@field rotation? number[] # A unit quaternion: x, y, z, w.
---@field mask? integer # The layers that it sees. Default: 4294967295.
---@field triggers? boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the bodies that a shape touches.
---@class tumble.Overlap
---@field shape tumble.Shape # Convex, or a compound.
---@field position? tumble.Vec3 # The position of the shape's origin.
---@field rotation? number[] # A unit quaternion: x, y, z, w.
---@field mask? integer # The layers that it sees. Default: 4294967295.
---@field triggers? boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.

---Makes a joint that the sender owns. The result carries its id.
---@class tumble.AddJoint
---@field joint tumble.JointDef # The joint to make. Required.

---Joined bodies do not collide with each other. A joint goes when either body does.
---@alias tumble.JointDef
---| tumble.JointDef.Fixed
---| tumble.JointDef.Ball
---| tumble.JointDef.Hinge
---| tumble.JointDef.Slider
---| tumble.JointDef.Distance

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

---@class tumble.JointDefKeys
---@field name? string # Unique among its world's joints. If left out, the joint is called "#" and its id.
---@field a integer|string # The first body, which is required.
---@field b? integer|string # The second body, or the world if left out.
---@field break_force? number # The force above which it breaks, N.

---Welds the bodies.
---@class tumble.Fixed
---@field anchor tumble.Vec3 # In world space.

---Lets the bodies turn about a point.
---@class tumble.Ball
---@field anchor tumble.Vec3 # In world space.
---@field axis? tumble.Vec3 # The axis that the limits refer to. From the anchor toward a's centre of mass if left out.
---@field cone? number # The most that the axis may swing, radians.
---@field twist? number[] # The lowest and highest angle about the axis, radians.

---Lets the bodies turn about an axis.
---@class tumble.Hinge
---@field anchor tumble.Vec3 # In world space.
---@field axis tumble.Vec3 # In world space.
---@field limits? number[] # The lowest and highest angle, radians.
---@field motor? tumble.Motor # Drives the hinge. Its `max_force` is a torque.

---Drives a joint.
---@class tumble.Motor
---@field speed number # rad/s or m/s
---@field max_force number # N m or N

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
---@field stiffness number # N/m
---@field damping? number # N s/m
---@field rest_length? number # The length at the start if left out.

---Removes a joint.
---@class tumble.RemoveJoint
---@field joint integer|string # The joint to remove.

---Drives a hinge or a slider.
---@class tumble.SetMotor
---@field joint integer|string # A hinge or a slider.
---@field speed number # rad/s or m/s
---@field max_force number # N m or N. 0 lets it run free.

---Drives a character.
---@class tumble.Move
---@field body integer|string # A character.
---@field velocity tumble.Vec3 # The walking velocity in m/s, held until the next Move. Its upward part is ignored. Required.
---@field jump? number # An upward speed in m/s, applied once if the character is on the ground.

---Adds a force that depends on the state.
---@class tumble.AddField
---@field field tumble.ForceField # The field to add. Required.

---A force that depends on the state.
---@alias tumble.ForceField
---| tumble.ForceField.Attractor
---| tumble.ForceField.Spring
---| tumble.ForceField.Drag

---@class tumble.ForceField.Attractor: tumble.Attractor
---@field type "attractor"

---@class tumble.ForceField.Spring: tumble.Spring
---@field type "spring"

---@class tumble.ForceField.Drag: tumble.Drag
---@field type "drag"

---Accelerates every dynamic body toward a point by strength / r^2.
---@class tumble.Attractor
---@field position tumble.Vec3 # The point.
---@field strength number # The acceleration at 1 m, m/s^2.

---F = -stiffness (x - anchor) - damping v, on one body's centre of mass.
---@class tumble.Spring
---@field body integer|string # The body to pull.
---@field anchor tumble.Vec3 # In world space.
---@field stiffness number # N/m
---@field damping? number # N s/m

---F = -coefficient v, on every dynamic body.
---@class tumble.Drag
---@field coefficient number # N s/m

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

---Makes a body that the sender owns. The result carries its id.
---@class tumble.received.Spawn
---@field body tumble.received.BodyDef # The body to make. Required.

---Everything needed to make a body.
---@class tumble.received.BodyDef
---@field name string # Unique in its world. If left out, the body is called "#" and its id.
---@field shape tumble.received.Shape # In the body's own frame. Required.
---@field motion? tumble.received.Motion # Dynamic if left out, except for shapes that cannot be.
---@field position tumble.Vector # The position of the body's origin, m.
---@field rotation number[] # A unit quaternion: x, y, z, w.
---@field velocity tumble.Vector # The velocity of its centre of mass, m/s.
---@field angular_velocity tumble.Vector # In rad/s.
---@field mass? number # In kg. Give at most one of mass and density.
---@field density? number # In kg a cubic metre. The density is 1,000 if neither it nor a mass is given.
---@field friction number # The coefficient of friction. Two bodies in contact use the geometric mean of theirs.
---@field restitution number # Separation speed over approach speed. Two bodies in contact use the larger of theirs.
---@field linear_damping number # A damping of c scales velocity by exp(-c t).
---@field angular_damping number # A damping of c scales angular velocity by exp(-c t).
---@field gravity_scale number # Multiplies the world's gravity.
---@field trigger boolean # A trigger (sensor) reports what enters and leaves it, and pushes nothing.
---@field layer integer # A bit set. Two bodies collide when each one's mask shares a bit with the other's layer.
---@field mask integer # The layers that it collides with.
---@field bullet boolean # Uses continuous collision detection at any speed, and against triggers too.
---@field character? tumble.received.Character # Makes a capsule a character.
---@field global boolean # Puts the body in every client's view, however far away it is.
---@field tag string # What kind of thing it is to the game: at most 64 bytes.
---@field data string # Any other text that the game keeps with it: at most 1,024 bytes.
---@field enabled boolean # If false, the body is out of the simulation and of queries. It keeps its id, its state and its joints.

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

---The points with P . normal + d = 0, solid behind. Always static.
---@class tumble.received.Plane
---@field normal tumble.Vector # Points out of the solid. (0, 1, 0) if left out.
---@field d number # The origin's height above the plane, m.

---A sphere centred on the origin.
---@class tumble.received.Sphere
---@field radius number # In metres. Required.

---An oriented box.
---@class tumble.received.Box
---@field half_extents tumble.Vector # Half its size on each axis, m. Required.

---The points within `radius` of a segment.
---@class tumble.received.Capsule
---@field start tumble.Vector # One end of the segment. Required.
---@field end tumble.Vector # The other end of the segment. Required.
---@field radius number # In metres. Required.

---A box that never rotates.
---@class tumble.received.Aabb
---@field half_extents tumble.Vector # Half its size on each axis, m. Required.

---A cylinder along Y, centred on the origin.
---@class tumble.received.Cylinder
---@field radius number # In metres. Required.
---@field half_height number # In metres. Required.

---The convex hull of the points.
---@class tumble.received.Hull
---@field points integer # The points must enclose a volume, or in 2D an area. Required.

---Solids that move as one.
---@class tumble.received.Compound
---@field children tumble.received.CompoundChild[] # The parts of the compound. Required.

---A solid or a compound, placed in its parent.
---@class tumble.received.CompoundChild
---@field shape tumble.received.Shape # Not a plane, a mesh or a height field. Required.
---@field position tumble.Vector # In its parent's frame.
---@field rotation number[] # A unit quaternion, in its parent's frame.

---A surface of triangles. Static or kinematic.
---@class tumble.received.Mesh
---@field vertices integer # In metres.
---@field triangles integer # Indices of vertices from 0, counter-clockwise from outside.
---@field file string # An OBJ or glTF file in place of the two lists, for scene files alone. A command that has it is refused.

---A grid of heights, with the first at the origin. Always static.
---@class tumble.received.HeightField
---@field heights integer # Rows along Z of heights along X. Required.
---@field cell_size number # The distance between samples, m.

---@alias tumble.received.Motion
---| "dynamic" # Moved by forces and contacts.
---| "static" # Never moves by itself.
---| "kinematic" # Moves at its own velocity, whatever is in the way.

---Makes a capsule a character, which falls, and walks as Move asks.
---@class tumble.received.Character
---@field step_height number # The highest ledge that it walks onto, m.
---@field max_slope number # The steepest ground that it stands on, radians.
---@field push_force number # The most that it pushes a dynamic body with, N.
---@field mass number # What it weighs on a dynamic body, kg.

---Removes a body and its joints.
---@class tumble.received.Despawn
---@field body integer|string # The body to remove.

---Pushes a dynamic body for some ticks.
---@class tumble.received.Force
---@field body integer|string # The body to push.
---@field force tumble.Vector # Newtons. Required.
---@field point? tumble.Vector # Where it acts, in world space. The point then moves with the body. The centre of mass if left out.
---@field ticks integer # How many whole ticks it acts.

---Turns a dynamic body for some ticks.
---@class tumble.received.Torque
---@field body integer|string # The body to turn.
---@field torque tumble.Vector # Newton metres. Required.
---@field ticks integer # How many whole ticks it acts.

---Changes a dynamic body's momentum at once.
---@class tumble.received.Impulse
---@field body integer|string # The body to push.
---@field impulse tumble.Vector # Newton seconds. Required.
---@field point? tumble.Vector # Where it acts, in world space. The centre of mass if left out.

---Places a body, or sets its motion. What is left out stays as it is.
---@class tumble.received.Set
---@field body integer|string # The body to change.
---@field position? tumble.Vector # The position of the body's origin, m.
---@field rotation? number[] # A unit quaternion: x, y, z, w.
---@field velocity? tumble.Vector # The velocity of its centre of mass, m/s.
---@field angular_velocity? tumble.Vector # In rad/s.
---@field enabled? boolean # False takes the body out of the simulation and of queries, and true puts it back.

---Finds the nearest body on a segment.
---@class tumble.received.RayCast
---@field from tumble.Vector # Where it starts.
---@field to tumble.Vector # Where it ends.
---@field all boolean # Asks for the first hit on every body, besides the nearest.
---@field mask integer # The layers that it sees.
---@field triggers boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the first body that a moving shape touches.
---@class tumble.received.ShapeCast
---@field shape tumble.received.Shape # Convex, or a compound.
---@field from tumble.Vector # Where the shape's origin starts.
---@field to tumble.Vector # Where it ends.
---@field rotation number[] # A unit quaternion: x, y, z, w.
---@field mask integer # The layers that it sees.
---@field triggers boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.
---@field moment? number # The fractional tick at which to see the bodies, for lag compensation. The present if left out.

---Finds the bodies that a shape touches.
---@class tumble.received.Overlap
---@field shape tumble.received.Shape # Convex, or a compound.
---@field position tumble.Vector # The position of the shape's origin.
---@field rotation number[] # A unit quaternion: x, y, z, w.
---@field mask integer # The layers that it sees.
---@field triggers boolean # Whether it sees triggers.
---@field ignore? integer|string # A body that it does not see.

---Makes a joint that the sender owns. The result carries its id.
---@class tumble.received.AddJoint
---@field joint tumble.received.JointDef # The joint to make. Required.

---Joined bodies do not collide with each other. A joint goes when either body does.
---@alias tumble.received.JointDef
---| tumble.received.JointDef.Fixed
---| tumble.received.JointDef.Ball
---| tumble.received.JointDef.Hinge
---| tumble.received.JointDef.Slider
---| tumble.received.JointDef.Distance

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

---@class tumble.received.JointDefKeys
---@field name string # Unique among its world's joints. If left out, the joint is called "#" and its id.
---@field a integer|string # The first body, which is required.
---@field b? integer|string # The second body, or the world if left out.
---@field break_force? number # The force above which it breaks, N.

---Welds the bodies.
---@class tumble.received.Fixed
---@field anchor tumble.Vector # In world space.

---Lets the bodies turn about a point.
---@class tumble.received.Ball
---@field anchor tumble.Vector # In world space.
---@field axis? tumble.Vector # The axis that the limits refer to. From the anchor toward a's centre of mass if left out.
---@field cone? number # The most that the axis may swing, radians.
---@field twist? number[] # The lowest and highest angle about the axis, radians.

---Lets the bodies turn about an axis.
---@class tumble.received.Hinge
---@field anchor tumble.Vector # In world space.
---@field axis tumble.Vector # In world space.
---@field limits? number[] # The lowest and highest angle, radians.
---@field motor? tumble.received.Motor # Drives the hinge. Its `max_force` is a torque.

---Drives a joint.
---@class tumble.received.Motor
---@field speed number # rad/s or m/s
---@field max_force number # N m or N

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
---@field stiffness number # N/m
---@field damping number # N s/m
---@field rest_length? number # The length at the start if left out.

---Removes a joint.
---@class tumble.received.RemoveJoint
---@field joint integer|string # The joint to remove.

---Drives a hinge or a slider.
---@class tumble.received.SetMotor
---@field joint integer|string # A hinge or a slider.
---@field speed number # rad/s or m/s
---@field max_force number # N m or N. 0 lets it run free.

---Drives a character.
---@class tumble.received.Move
---@field body integer|string # A character.
---@field velocity tumble.Vector # The walking velocity in m/s, held until the next Move. Its upward part is ignored. Required.
---@field jump number # An upward speed in m/s, applied once if the character is on the ground.

---Adds a force that depends on the state.
---@class tumble.received.AddField
---@field field tumble.received.ForceField # The field to add. Required.

---A force that depends on the state.
---@alias tumble.received.ForceField
---| tumble.received.ForceField.Attractor
---| tumble.received.ForceField.Spring
---| tumble.received.ForceField.Drag

---@class tumble.received.ForceField.Attractor: tumble.received.Attractor
---@field type "attractor"

---@class tumble.received.ForceField.Spring: tumble.received.Spring
---@field type "spring"

---@class tumble.received.ForceField.Drag: tumble.received.Drag
---@field type "drag"

---Accelerates every dynamic body toward a point by strength / r^2.
---@class tumble.received.Attractor
---@field position tumble.Vector # The point.
---@field strength number # The acceleration at 1 m, m/s^2.

---F = -stiffness (x - anchor) - damping v, on one body's centre of mass.
---@class tumble.received.Spring
---@field body integer|string # The body to pull.
---@field anchor tumble.Vector # In world space.
---@field stiffness number # N/m
---@field damping number # N s/m

---F = -coefficient v, on every dynamic body.
---@class tumble.received.Drag
---@field coefficient number # N s/m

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

---What became of a command. A refused command changed nothing.
---@class tumble.received.CommandResult
---@field tick integer # The tick of the state that the command ran on.
---@field error string # Why it was refused, naming the field at fault. Left out if it was carried out.
---@field body? integer # The body that a spawn made.
---@field joint? integer # The joint that an AddJoint made.
---@field hit? tumble.received.Hit # A cast's nearest hit. Left out for a miss.
---@field hits tumble.received.Hit[] # The hits of a ray cast with `all`, nearest first.
---@field bodies integer[] # The bodies that an overlap found, oldest first.
---@field moment? number # For a cast that asked for a moment: the moment that the server used.

---Where a cast meets a body.
---@class tumble.received.Hit
---@field body? integer
---@field t number # The fraction of the way from `from` to `to`, in [0, 1].
---@field point tumble.Vector
---@field normal tumble.Vector # Points out of the body. At t = 0 it opposes the cast.

---Something that happened in the step that made state `tick`.
---@class tumble.received.Event
---@field tick integer
---@field kind tumble.received.EventKind
---@field a? tumble.EventBody # The older body, or the trigger.
---@field b? tumble.EventBody
---@field point tumble.Vector # Where the bodies touch. Only for ContactBegin.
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
