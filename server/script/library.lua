-- Makes the standard library safe. The instruction hook cannot interrupt a native function, so each one that can run
-- for long is removed, charged for in advance, or rewritten here in Lua.
local native = ...
local spend, find, keys_of = native.spend, native.find, native.keys
local error, getmetatable, pcall, rawget, select, type = error, getmetatable, pcall, rawget, select, type
local concat, unpack, rep, sub = table.concat, table.unpack, string.rep, string.sub
local tointeger = math.tointeger

local function keep_only(library, names)
  for _, name in ipairs(keys_of(library)) do
    if not find(" " .. names .. " ", " " .. name .. " ", 1, true) then library[name] = nil end
  end
end

keep_only(string, "byte char format len lower reverse sub upper")
keep_only(table, "pack")
keep_only(_G, "_G _VERSION assert error getmetatable ipairs math pcall rawequal rawget rawlen rawset select string "
  .. "table tonumber tostring type utf8")
getmetatable("").__metatable = false
-- Some builds of Lua have more, left from older versions.
keep_only(math, "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad sin "
  .. "sqrt tan tointeger type ult")

local function need_table(value, name)
  if type(value) ~= "table" then error("'" .. name .. "' needs a table, not a " .. type(value) .. " value") end
end

local function whole(value, name)
  return tointeger(value) or error("'" .. name .. "' needs a whole number, not " .. tostring(value))
end

-- If a hook raised the error, Lua runs the handler with hooks off. So this calls the handler after the stack unwinds.
function xpcall(body, handler, ...)
  local function finish(ok, ...)
    if ok then return true, ... end
    return false, handler((...))
  end
  return finish(pcall(body, ...))
end

-- setmetatable copies only these, so __gc and __mode, which the collector uses without hooks, cannot be added later.
local metamethods = {}
for _, name in ipairs({ "index", "newindex", "call", "close", "concat", "len", "pairs", "tostring", "eq", "lt", "le",
  "unm", "add", "sub", "mul", "div", "idiv", "mod", "pow", "band", "bor", "bxor", "bnot", "shl", "shr" }) do
  metamethods[#metamethods + 1] = "__" .. name
end

function setmetatable(object, metatable)
  need_table(object, "setmetatable")
  if metatable == nil then return native.set_metatable(object, nil) end
  need_table(metatable, "setmetatable")
  if rawget(metatable, "__gc") or rawget(metatable, "__mode") then error("a script cannot use __gc or __mode") end
  local copy = { __metatable = metatable }
  for i = 1, #metamethods do
    local method = rawget(metatable, metamethods[i])
    if i > 2 and method ~= nil and type(method) ~= "function" then error(metamethods[i] .. " must be a function") end
    copy[metamethods[i]] = method
  end
  return native.set_metatable(object, copy)
end

next = native.next

function pairs(object)
  need_table(object, "pairs")
  local metatable = getmetatable(object)
  if metatable and rawget(metatable, "__pairs") then return metatable.__pairs(object) end
  local keys, place = keys_of(object), 0
  return function()
    for i = place + 1, #keys do
      place = i
      local value = rawget(object, keys[i])
      if value ~= nil then return keys[i], value end
    end
  end
end

-- Tables

local function move(from, first, last, to, into)
  into = into or from
  if to > first and into == from then
    for i = last - first, 0, -1 do into[to + i] = from[first + i] end
  else
    for i = 0, last - first do into[to + i] = from[first + i] end
  end
  return into
end

table.move = move

function table.insert(list, ...)
  need_table(list, "insert")
  local size, place, value = #list, ...
  if select("#", ...) == 1 then place, value = size + 1, place end
  if whole(place, "insert") < 1 or place > size + 1 then error("'insert' has a position out of bounds") end
  if place <= size then move(list, place, size, place + 1) end
  list[place] = value
end

function table.remove(list, place)
  need_table(list, "remove")
  local size = #list
  place = whole(place or size, "remove")
  if place ~= size and (place < 1 or place > size + 1) then error("'remove' has a position out of bounds") end
  local value = list[place]
  move(list, place + 1, size, place)
  list[place > size and place or size] = nil
  return value
end

function table.unpack(list, first, last)
  first, last = whole(first or 1, "unpack"), whole(last or #list, "unpack")
  spend(2.0 * last - 2.0 * first)
  return unpack(list, first, last)
end

function table.concat(list, separator, first, last)
  first, last = whole(first or 1, "concat"), whole(last or #list, "concat")
  spend(4.0 * last - 4.0 * first)
  return concat(list, separator, first, last)
end

-- A merge sort. Lua's own picks its pivots by the clock, so equal items would not always end in the same order.
function table.sort(list, less)
  need_table(list, "sort")
  less = less or function(a, b) return a < b end
  local size, width, from, into = #list, 1, list, {}
  while width < size do
    for start = 1, size, 2 * width do
      local middle, stop = start + width, start + 2 * width
      if stop > size then stop = size + 1 end
      local left, right = start, middle
      for i = start, stop - 1 do
        if left < middle and (right >= stop or not less(from[right], from[left])) then
          into[i], left = from[left], left + 1
        else
          into[i], right = from[right], right + 1
        end
      end
    end
    width, from, into = 2 * width, into, from
  end
  if from ~= list then move(from, 1, size, 1, list) end
end

-- Strings

function string.rep(text, count, separator)
  count = whole(count, "rep")
  spend(count)
  return rep(text, count, separator)
end

string.find = find

-- Takes what `find` returns. A pattern without captures captures its whole match.
local function captures(text, first, last, ...)
  if not first then return nil end
  if ... then return ... end
  return sub(text, first, last)
end

function string.match(text, pattern, start) return captures(text, find(text, pattern, start)) end

-- Gives what `find` returns for each match, in a table. An empty match right after another does not count.
local function matches(text, pattern, start)
  local ended
  return function()
    local found = { find(text, pattern, start) }
    if ended and found[2] == ended then found = { find(text, pattern, start + 1) } end
    if not found[1] then return nil end
    start, ended = found[2] + 1, found[2]
    return found
  end
end

function string.gmatch(text, pattern, start)
  local next_match = matches(text, sub(pattern, 1, 1) == "^" and "%" .. pattern or pattern, start)
  return function() return captures(text, unpack(next_match() or {})) end
end

local function expand(template, matched, ...)
  local parts, done = {}, 0
  for found in matches(template, "%%(.?)") do
    local part = found[3] == "%" and "%" or found[3] == "0" and matched or select(tonumber(found[3]) or 999, ...)
    parts[#parts + 1] = sub(template, done + 1, found[1] - 1) .. (part or error("'gsub' has a bad % in its replacement"))
    done = found[2]
  end
  return concat(parts) .. sub(template, done + 1)
end

function string.gsub(text, pattern, with, most)
  local parts, done, count = {}, 0, 0
  local next_match = matches(text, pattern)
  while count < (most or math.huge) and (count == 0 or sub(pattern, 1, 1) ~= "^") do
    local found = next_match()
    if not found then break end
    local matched, new = sub(text, found[1], found[2]), nil
    if type(with) == "function" then
      new = with(captures(text, unpack(found)))
    elseif type(with) == "table" then
      new = with[captures(text, unpack(found))]
    else
      new = expand(with, matched, captures(text, unpack(found)))
    end
    parts[#parts + 1] = sub(text, done + 1, found[1] - 1) .. (new or matched)
    done, count = found[2], count + 1
  end
  return concat(parts) .. sub(text, done + 1), count
end

-- Random numbers, from a fixed seed

math.randomseed = native.seed

function math.random(low, high)
  local bits = native.random_bits()
  if low == nil then return (bits >> 11) * 2.0 ^ -53 end
  if high == nil and low == 0 then return bits end
  if high == nil then low, high = 1, low end
  low, high = whole(low, "random"), whole(high, "random")
  if high < low or high - low + 1 <= 0 then error("'random' has an interval that is empty or too wide") end
  return low + (bits >> 1) % (high - low + 1)
end

json = { encode = native.encode, decode = native.decode, array = native.array }
