-- The part of Lua's standard library that scripts get.

local guard, max_bytes, seed = ...
local error, next, rawget, type = error, next, rawget, type
local pcall, xpcall, pairs = pcall, xpcall, pairs
local setmetatable, metatable_of = setmetatable, debug.getmetatable
local move, sort, rep, randomseed = table.move, table.sort, string.rep, math.randomseed
local pass, is_fatal = guard.pass, guard.is_fatal

local env = {
  _VERSION = _VERSION, assert = assert, error = error, getmetatable = getmetatable, ipairs = ipairs,
  next = next, rawequal = rawequal, rawget = rawget, rawlen = rawlen, rawset = rawset, select = select,
  tonumber = tonumber, tostring = tostring, type = type,
  math = math, string = string, table = table, utf8 = utf8,
}
env._G = env

function env.pcall(...)
  return pass(nil, pcall(...))
end

function env.xpcall(body, handler, ...)
  if type(handler) ~= "function" then error("bad argument #2 to 'xpcall' (function expected)", 0) end
  -- For an error that a hook raised, the handler would run with hooks off.
  local function filter(problem)
    if is_fatal(problem) then return problem end
    return handler(problem)
  end
  return pass(nil, xpcall(body, filter, ...))
end

function env.setmetatable(subject, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("__gc is not allowed, since a finalizer cannot be stopped. Clean up in on_close", 0)
  end
  return setmetatable(subject, metatable)
end

-- Visits number keys in order, then string keys in order, then the others. A key that is cleared on the way is skipped.
function env.pairs(subject)
  if type(subject) ~= "table" then
    error("bad argument #1 to 'pairs' (table expected, got " .. type(subject) .. ")", 0)
  end
  local metatable = metatable_of(subject)
  if metatable and rawget(metatable, "__pairs") then return pairs(subject) end
  local keys, strings, others, in_order = {}, {}, nil, true
  for key in next, subject do
    local kind = type(key)
    if kind == "string" then
      strings[#strings + 1] = key
    elseif kind == "number" then
      local place = #keys + 1
      keys[place], in_order = key, in_order and key == place
    else
      others = others or {}
      others[#others + 1] = key
    end
  end
  if not in_order then sort(keys) end
  sort(strings)
  move(strings, 1, #strings, #keys + 1, keys)
  if others then move(others, 1, #others, #keys + 1, keys) end
  local place = 0
  return function()
    while true do
      place = place + 1
      local key = keys[place]
      if key == nil then return nil end
      local value = rawget(subject, key)
      if value ~= nil then return key, value end
    end
  end, subject, nil
end

-- Lua's own sort may pick its pivots by the time of day, which shows in the order of ties.
function table.sort(list, before)
  if type(before) ~= "function" or type(list) ~= "table" then return sort(list, before) end
  local count = #list
  local from, to, width = move(list, 1, count, 1, {}), {}, 1
  while width < count do
    for start = 1, count, 2 * width do
      local left, middle, last = start, start + width, start + 2 * width - 1
      local right = middle
      if last > count then last = count end
      for place = start, last do
        if left < middle and (right > last or not before(from[right], from[left])) then
          to[place], left = from[left], left + 1
        else
          to[place], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

-- The next two loop in C, where no hook runs.

function string.rep(text, count, separator)
  local size = #tostring(text) + #tostring(separator or "")
  if (tonumber(count) or 0) > max_bytes / (size > 0 and size or 1) then
    error("string.rep would make a text that is larger than script.memory_mb", 0)
  end
  return rep(text, count, separator)
end

function table.move(source, first, last, ...)
  if (tonumber(last) or 0) + 0.0 - (tonumber(first) or 0) > max_bytes / 16 then
    error("table.move would move more than script.memory_mb can hold", 0)
  end
  return move(source, first, last, ...)
end

string.dump = nil

function math.randomseed(first, ...)
  return randomseed(first or seed, ...)
end
randomseed(seed)

return env
