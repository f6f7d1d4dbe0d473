-- Vectors and quaternions. Each is an array of numbers with a metatable. Returns the two metatables.
local native = ...
local set_metatable = native.set_metatable
local error, rawget, rawset, type = error, rawget, rawset, type
local abs, atan, cos, sin, sqrt = math.abs, math.atan, math.cos, math.sin, math.sqrt

local Vector, Quat = { __metatable = false }, { __metatable = false }
local function new_vector(x, y, z) return set_metatable({ x, y, z }, Vector) end
local function new_quat(x, y, z, w) return set_metatable({ x, y, z, w }, Quat) end

-- Plain arrays count too, so each is known by its length.
local function is_vector(v) return type(v) == "table" and type(v[3]) == "number" and v[4] == nil end
local function is_quat(q) return type(q) == "table" and type(q[4]) == "number" end

local function kind_of(value)
  return is_vector(value) and "a vector" or is_quat(value) and "a rotation" or "a " .. type(value) .. " value"
end

-- These raise their error at the line that called their caller.
local function refuse(verb, a, b) error("cannot " .. verb .. " " .. kind_of(a) .. " by " .. kind_of(b), 3) end

local function need(holds, name, what, value)
  if not holds then error("'" .. name .. "' needs " .. what .. ", not " .. kind_of(value), 3) end
end

-- Gives a metatable its named components, and returns its table of methods.
local function add_components(metatable, places)
  local methods = {}
  function metatable.__index(v, key) return places[key] and rawget(v, places[key]) or methods[key] end
  function metatable.__newindex(v, key, value) rawset(v, places[key] or key, value) end
  return methods
end

-- Vectors

local vector_methods = add_components(Vector, { x = 1, y = 2, z = 3 })

function vec(x, y, z)
  if type(x) == "table" then return new_vector(x[1], x[2], x[3]) end
  return new_vector(x or 0, y or 0, z or 0)
end

local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end

local function cross(a, b)
  return new_vector(a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1])
end

local function unit(a)
  local length = sqrt(dot(a, a))
  return length > 0 and new_vector(a[1] / length, a[2] / length, a[3] / length) or new_vector(0, 0, 0)
end

-- With u as the quaternion's x, y and z: v + 2 w (u x v) + 2 u x (u x v).
local function rotate(q, v)
  local x, y, z, w = q[1], q[2], q[3], q[4]
  local a, b, c = 2 * (y * v[3] - z * v[2]), 2 * (z * v[1] - x * v[3]), 2 * (x * v[2] - y * v[1])
  return new_vector(v[1] + w * a + y * c - z * b, v[2] + w * b + z * a - x * c, v[3] + w * c + x * b - y * a)
end

vector_methods.dot, vector_methods.cross, vector_methods.unit = dot, cross, unit
function vector_methods.length(a) return sqrt(dot(a, a)) end

function Vector.__add(a, b) return new_vector(a[1] + b[1], a[2] + b[2], a[3] + b[3]) end
function Vector.__sub(a, b) return new_vector(a[1] - b[1], a[2] - b[2], a[3] - b[3]) end
function Vector.__unm(a) return new_vector(-a[1], -a[2], -a[3]) end
function Vector.__eq(a, b) return a[1] == b[1] and a[2] == b[2] and a[3] == b[3] end
function Vector.__tostring(a) return ("(%g, %g, %g)"):format(a[1], a[2], a[3]) end

-- A string is a number here, as it is to the rest of Lua's arithmetic.
local scalars = { number = true, string = true }

function Vector.__mul(a, b)
  if scalars[type(b)] then return new_vector(a[1] * b, a[2] * b, a[3] * b) end
  if scalars[type(a)] then return new_vector(b[1] * a, b[2] * a, b[3] * a) end
  if is_vector(a) and is_vector(b) then return new_vector(a[1] * b[1], a[2] * b[2], a[3] * b[3]) end
  if is_quat(a) then return rotate(a, b) end
  refuse("multiply", a, b)
end

function Vector.__div(a, b)
  if scalars[type(b)] then return new_vector(a[1] / b, a[2] / b, a[3] / b) end
  if is_vector(a) and is_vector(b) then return new_vector(a[1] / b[1], a[2] / b[2], a[3] / b[3]) end
  refuse("divide", a, b)
end

-- Quaternions

local quat_methods = add_components(Quat, { x = 1, y = 2, z = 3, w = 4 })

local function identity() return new_quat(0, 0, 0, 1) end
local function quat_dot(a, b) return dot(a, b) + a[4] * b[4] end

local function normalised(x, y, z, w)
  local length = sqrt(x * x + y * y + z * z + w * w)
  return length > 0 and new_quat(x / length, y / length, z / length, w / length) or identity()
end

local function product(a, b)
  local x, y, z, w = a[1], a[2], a[3], a[4]
  return new_quat(w * b[1] + x * b[4] + y * b[3] - z * b[2], w * b[2] + y * b[4] + z * b[1] - x * b[3],
    w * b[3] + z * b[4] + x * b[2] - y * b[1], w * b[4] - x * b[1] - y * b[2] - z * b[3])
end

-- `axis` has length 1.
local function about(axis, angle)
  local scale = sin(angle / 2)
  return new_quat(axis[1] * scale, axis[2] * scale, axis[3] * scale, cos(angle / 2))
end

-- Both have length 1. Their sum is halfway between them, and stays accurate when they are nearly opposite.
local function shortest_arc(from, to)
  local halfway = from + to
  if dot(halfway, halfway) > 1e-20 then
    local axis = cross(from, halfway)
    return normalised(axis[1], axis[2], axis[3], dot(halfway, halfway) / 2)
  end
  -- Half a turn about any axis across them will do. The one nearest to Y keeps an upright body upright.
  local axis = cross(from, cross(abs(from[2]) < 0.9 and { 0, 1, 0 } or { 1, 0, 0 }, from))
  return normalised(axis[1], axis[2], axis[3], 0)
end

function Quat.__mul(a, b)
  if is_quat(a) and is_vector(b) then return rotate(a, b) end
  if is_quat(a) and is_quat(b) then return product(a, b) end
  refuse("multiply", a, b)
end

function Quat.__eq(a, b) return a[1] == b[1] and a[2] == b[2] and a[3] == b[3] and a[4] == b[4] end
function Quat.__tostring(q) return ("(%g, %g, %g, %g)"):format(q[1], q[2], q[3], q[4]) end

quat_methods.dot = quat_dot
function quat_methods.unit(q) return normalised(q[1], q[2], q[3], q[4]) end
function quat_methods.inverse(q) return new_quat(0 - q[1], 0 - q[2], 0 - q[3], q[4]) end

function quat_methods.rotate(q, v)
  need(is_vector(v), "rotate", "a vector", v)
  return rotate(q, v)
end

-- A quaternion and its negative are the same rotation. The one whose w is positive goes the short way round.
local function axis_and_angle(q)
  local sine = sqrt(dot(q, q))
  if sine == 0 then return new_vector(1, 0, 0), 0.0 end
  return new_vector(q[1], q[2], q[3]) / (q[4] < 0 and -sine or sine), 2 * atan(sine, abs(q[4]))
end

quat_methods.to_axis_angle = axis_and_angle

function quat_methods.slerp(from, to, share)
  need(is_quat(to), "slerp", "a rotation", to)
  need(type(share) == "number", "slerp", "a number", share)
  local axis, angle = axis_and_angle(product(quat_methods.inverse(from), to))
  return product(from, about(axis, angle * share))
end

local function construct(_, x, y, z, w)
  if x == nil then return identity() end
  local q = type(x) == "table" and x or { x, y, z, w }
  need(is_quat(q), "quat", "x, y, z and w", q)
  return new_quat(q[1], q[2], q[3], q[4])
end

quat = set_metatable({ identity = identity }, { __call = construct, __metatable = false })

function quat.axis_angle(axis, angle)
  need(is_vector(axis), "axis_angle", "a vector", axis)
  need(type(angle) == "number", "axis_angle", "an angle", angle)
  return dot(axis, axis) > 0 and about(unit(axis), angle) or identity()
end

function quat.euler(yaw, pitch, roll)
  return product(product(about({ 0, 1, 0 }, yaw or 0), about({ 1, 0, 0 }, pitch or 0)), about({ 0, 0, 1 }, roll or 0))
end

function quat.from_to(from, to)
  need(is_vector(from), "from_to", "a vector", from)
  need(is_vector(to), "from_to", "a vector", to)
  return dot(from, from) > 0 and dot(to, to) > 0 and shortest_arc(unit(from), unit(to)) or identity()
end

function quat.look(forward, up)
  up = up or { 0, 1, 0 }
  need(is_vector(forward), "look", "a vector", forward)
  need(is_vector(up), "look", "a vector", up)
  if dot(forward, forward) == 0 then return identity() end
  forward = unit(forward)
  local aimed, right = shortest_arc(new_vector(0, 0, -1), forward), cross(forward, unit(up))
  if dot(right, right) < 1e-20 then return aimed end
  -- It remains to roll about `forward`, until +X points to the right.
  local side = rotate(aimed, { 1, 0, 0 })
  return product(about(forward, atan(dot(cross(side, right), forward), dot(side, right))), aimed)
end

return { vector = Vector, quat = Quat }
