-- Small sums that rules, control scripts and bots all need.
local maths = {}

function maths.clamp(value, low, high)
  return math.max(low, math.min(value, high))
end

-- The vector without its upward part.
function maths.level(v)
  return vec(v[1], 0, v[3])
end

-- The vector, shortened to `length` if it is longer.
function maths.limit(v, length)
  return v:length() > length and v:unit() * length or v
end

return maths
