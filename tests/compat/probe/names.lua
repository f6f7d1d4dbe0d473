-- Returns a function that prints a script's globals, and the members of those that are tables. A line has twenty,
-- because the log limits both the number of lines and their length.
return function(title, globals)
  local found = {}
  for name, value in pairs(globals) do
    -- Only rules are promised the table `rules`.
    if name ~= "rules" or title == "lua" then found[#found + 1] = ("<%s %s %s>"):format(title, name, type(value)) end
    for key, member in pairs(type(value) == "table" and value ~= globals and value or {}) do
      found[#found + 1] = ("<%s %s.%s %s>"):format(title, name, key, type(member))
    end
  end
  for first = 1, #found, 20 do print(table.concat(found, "", first, math.min(first + 19, #found))) end
end
