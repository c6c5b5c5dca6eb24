-- Stands in for Python's objects with proxies, and carries their calls over.

local parcels, serve = ...
local error, next, setmetatable, type = error, next, setmetatable, type
local targets, drafts, target_of = parcels.targets, parcels.drafts, parcels.target_of
local checked, draft, send = parcels.checked, parcels.draft, parcels.send

local proxies = setmetatable({}, { __mode = "v" }) -- Python object -> proxy
local bridge = {}

local function received(value, class)
  if class then return proxies[value] or bridge.wrap(value, class) end
  return value
end

local function call(name, ...)
  return received(send(name, ...))
end
bridge.call = call

-- For `ui.id` and `variables[key]`, which scripts read all the time.
function bridge.call_with_key(name, key)
  if type(key) ~= "string" then return call(name, key) end
  return received(checked(serve(name, nil, "'", key)))
end

local function method(name)
  return function(proxy, ...)
    if not (targets[proxy] or drafts[proxy]) then
      error(name .. " is a method. Call it with a colon: thing:" .. name .. "()", 0)
    end
    return received(send("invoke", proxy, name, ...))
  end
end

local action_metatable

-- The function of that name, which makes an action.
function bridge.action(name)
  return function(...) return draft(setmetatable({}, action_metatable), name, ...) end
end

local function operator(sign)
  local combine = bridge.action(sign)
  return function(left, right)
    if drafts[left] or drafts[right] then return combine(left, right) end
    return call(sign, left, right)
  end
end

-- The commonest crossings need no parcel.
local WRITES = { number = ".'.", boolean = ".'.", string = ".''" }

local shared = {
  __metatable = false,
  __newindex = function(proxy, name, value)
    local codes = type(name) == "string" and WRITES[type(value)]
    if not codes then return send("write", proxy, name, value) end
    checked(serve("write", nil, codes, targets[proxy] or target_of(proxy), name, value))
  end,
  __tostring = function(proxy) return call("show", proxy) end,
  __pairs = function(proxy) error("pairs cannot list the fields of " .. call("show", proxy), 0) end,
  __call = function(proxy, ...) return call("apply", proxy, ...) end,
  __add = operator("+"),
  __bor = operator("|"),
  __mul = operator("*"),
}

local function new_metatable()
  local methods = {}
  local function index(proxy, name)
    local found = methods[name]
    if found then return found end
    if type(name) ~= "string" then return call("read", proxy, name) end
    local value, note = serve("read", nil, ".'", targets[proxy] or target_of(proxy), name)
    if note == nil then return value end
    if note then return received(checked(value, note)) end
    methods[name] = method(name) -- Python's note was false.
    return methods[name]
  end
  local metatable = { __index = index }
  for key, value in next, shared do metatable[key] = value end
  return metatable
end

action_metatable = new_metatable()
local metatables = {}

-- One proxy for each object, so that == and table keys work.
function bridge.wrap(object, class)
  local proxy = proxies[object]
  if not proxy then
    metatables[class] = metatables[class] or new_metatable()
    proxy = setmetatable({}, metatables[class])
    targets[proxy], proxies[object] = object, proxy
  end
  return proxy
end

return bridge
