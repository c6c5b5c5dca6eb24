-- Carries values and calls to Python, which never holds a table or function that a coroutine gave it:
-- lupa ties such a reference to that coroutine, and the coroutine may be collected first.

local guard, sorted_pairs, serve, build = ...
local error, next, select, setmetatable, type = error, next, select, setmetatable, type
local math_type, unpack, utf8_len, rawget = math.type, table.unpack, utf8.len, rawget

local MAX_DEPTH, BATCH = 32, 32
local targets = setmetatable({}, { __mode = "k" }) -- proxy -> Python object
local proxies = setmetatable({}, { __mode = "v" }) -- Python object -> proxy
local callbacks, last_callback = {}, 0
local bridge = { callbacks = callbacks, targets = targets }

-- Python answers with a value and maybe a note. A number is the class of an object that needs a proxy,
-- a text is an error, true says to unwind quietly, and false that the name which was read is a method.
local function answer(value, note)
  if note == nil then return value end
  if math_type(note) then return proxies[value] or bridge.wrap(value, note) end
  if note == true then guard.stop = guard.stop or "halt" end
  error(note, 0)
end

function bridge.callback(target)
  last_callback = last_callback + 1
  local id = last_callback
  local callback = answer(build("callback", id))
  callbacks[id] = target
  return callback, id
end

function bridge.last_callback()
  return last_callback
end

local function is_array(subject)
  local count, highest = 0, 0
  for key in next, subject do
    if math_type(key) ~= "integer" or key < 1 then return false end
    count = count + 1
    if key > highest then highest = key end
  end
  return count == highest, count
end

-- These functions store their arguments, so their strings are kept byte for byte. Elsewhere a string is UTF-8 text.
local EXACT = { ["saves.save"] = true, ["saves.load"] = true, ["variables.set"] = true, ["variables.get"] = true }

local function export(value, depth, exact)
  local kind = type(value)
  if exact and kind == "string" and not utf8_len(value) then return answer(build("binary", value)) end
  if kind == "function" then return (bridge.callback(value)) end
  if kind == "thread" then error("A coroutine cannot leave its script", 0) end
  if kind ~= "table" then return value end
  if targets[value] then return targets[value] end
  depth = (depth or 0) + 1
  if depth > MAX_DEPTH then
    error("A table holds itself, or is more than " .. MAX_DEPTH .. " tables deep", 0)
  end
  local flat, array, count = {}, is_array(value)
  if array then
    for place = 1, count do flat[place] = export(value[place], depth, exact) end
  else
    count = 0
    for key, item in sorted_pairs(value) do
      local key_kind = type(key)
      if key_kind ~= "string" and key_kind ~= "number" and key_kind ~= "boolean" then
        error("A table that leaves the script cannot have a " .. key_kind .. " as a key", 0)
      end
      if key_kind == "boolean" and rawget(value, key and 1 or 0) ~= nil then
        error("A table that leaves the script cannot have both true and 1, or false and 0, as keys", 0)
      end
      if exact then key = export(key, depth, exact) end
      flat[count + 1], flat[count + 2], count = key, export(item, depth, exact), count + 2
    end
  end
  local built
  for first = 1, count > 0 and count or 1, BATCH do
    local last = first + BATCH - 1
    if last > count then last = count end
    built = answer(build(array and "list" or "dict", built, unpack(flat, first, last)))
  end
  return built
end
bridge.export = export

local function call(name, ...)
  local count = select("#", ...)
  if count == 1 then return answer(serve(name, export((...)))) end
  local arguments, exact = { ... }, EXACT[name]
  for place = 1, count do arguments[place] = export(arguments[place], 0, exact) end
  return answer(serve(name, unpack(arguments, 1, count)))
end
bridge.call = call

local function method(name)
  return function(proxy, ...)
    if not targets[proxy] then
      error(name .. " is a method. Call it with a colon: thing:" .. name .. "()", 0)
    end
    return call("invoke", proxy, name, ...)
  end
end

local shared = {
  __metatable = false,
  __tostring = function(proxy) return call("show", proxy) end,
  __pairs = function(proxy) error("pairs cannot list the fields of " .. call("show", proxy), 0) end,
  __call = function(proxy, ...) return call("apply", proxy, ...) end,
  __add = function(left, right) return call("combine", "+", left, right) end,
  __bor = function(left, right) return call("combine", "|", left, right) end,
  __mul = function(left, right) return call("combine", "*", left, right) end,
}

-- With `exact`, the strings that are written to the object are kept byte for byte.
local function new_metatable(exact)
  local methods = {}
  local function index(proxy, name)
    local found = methods[name]
    if found then return found end
    local value, note = serve("read", targets[proxy], export(name))
    if note == nil then return value end
    if note ~= false then return answer(value, note) end
    methods[name] = method(name)
    return methods[name]
  end
  local function newindex(proxy, name, value)
    answer(serve("write", targets[proxy], export(name), export(value, 0, exact)))
  end
  local metatable = { __index = index, __newindex = newindex }
  for key, value in next, shared do metatable[key] = value end
  return metatable
end

local metatables = {}

-- One proxy for each object, so that == and table keys work.
function bridge.wrap(object, class)
  local proxy = proxies[object]
  if not proxy then
    metatables[class] = metatables[class] or new_metatable(build("is_model", object))
    proxy = setmetatable({}, metatables[class])
    targets[proxy], proxies[object] = object, proxy
  end
  return proxy
end

return bridge
