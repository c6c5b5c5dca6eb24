-- Packs values for Python, so that a call crosses once, whatever tables, functions and actions it has.
-- Python never holds a table or function that a coroutine gave it: lupa ties such a reference to that
-- coroutine, and the coroutine may be collected first.
--
-- A parcel is a list of plain values. It goes with a text of codes, which parcels.py explains.

local guard, sorted_pairs, serve, unpack_into = ...
local error, next, pairs, select, setmetatable, type = error, next, pairs, select, setmetatable, type
local getinfo, math_type, move, unpack = debug.getinfo, math.type, table.move, table.unpack

local MAX_DEPTH, BATCH = 32, 128
local targets = setmetatable({}, { __mode = "k" }) -- proxy -> Python object
local drafts = setmetatable({}, { __mode = "k" }) -- proxy -> the parcel of an action that is not made yet
local files = setmetatable({}, { __mode = "k" }) -- function -> its source
local callbacks, last_callback = {}, 0
local parcels = { targets = targets, drafts = drafts, callbacks = callbacks }

function parcels.last_callback()
  return last_callback
end

-- Python answers with a value and maybe a note. A text is an error, and true says to unwind quietly.
local function checked(value, note)
  if note == true then guard.stop = guard.stop or "halt" end
  if note and not math_type(note) then error(note, 0) end
  return value, note
end
parcels.checked = checked

-- The parcel's functions become callbacks, and the id of the last ends it.
local function contents(parcel, count)
  local functions = parcel.functions
  if functions then
    move(functions, 1, #functions, last_callback + 1, callbacks)
    last_callback, count, parcel.functions = last_callback + #functions, count + 1, nil
    parcel[count] = last_callback
  end
  return unpack(parcel, 1, count)
end

-- A long parcel goes in batches. `parcel.begun` is what Python has made of it so far.
local function send_ahead(parcel, count, codes)
  parcel.begun = checked(unpack_into(parcel.begun, codes, contents(parcel, count)))
  return 0, ""
end

local function send(service, parcel, count, codes)
  return checked(serve(service, parcel.begun, codes, contents(parcel, count)))
end

-- Each `put` takes the parcel, its length and its codes, and returns the last two.

local function put_function(parcel, count, codes, body)
  local functions = parcel.functions
  if functions then functions[#functions + 1] = body else parcel.functions = { body } end
  return count, codes .. "f"
end

local function put_draft(parcel, count, codes, draft)
  local functions = draft.functions
  if functions then
    local own = parcel.functions or {}
    parcel.functions = move(functions, 1, #functions, #own + 1, own)
  end
  move(draft, 1, draft.count, count + 1, parcel)
  return count + draft.count, codes .. draft.codes
end

-- The Python object behind a proxy. A draft's action is made now.
local function target_of(proxy)
  local draft = drafts[proxy]
  if draft then
    local parcel = { begun = draft.begun }
    targets[proxy] = send("same", parcel, put_draft(parcel, 0, "", draft))
    drafts[proxy] = nil
  end
  return targets[proxy]
end
parcels.target_of = target_of

local put

local function array_length(subject)
  local count, highest = 0, 0
  for key in next, subject do
    if math_type(key) ~= "integer" or key < 1 then return nil end
    count = count + 1
    if key > highest then highest = key end
  end
  return count == highest and count or nil
end

local function put_table(parcel, count, codes, subject, depth)
  if depth > MAX_DEPTH then
    error("A table holds itself, or is more than " .. MAX_DEPTH .. " tables deep", 0)
  end
  codes = codes .. "("
  local length = array_length(subject)
  if length then
    for place = 1, length do count, codes = put(parcel, count, codes, subject[place], depth) end
    return count, codes .. "]"
  end
  for key, item in (next(subject, (next(subject))) == nil and pairs or sorted_pairs)(subject) do
    local kind = type(key)
    if kind ~= "string" and kind ~= "number" and kind ~= "boolean" then
      error("A table that leaves the script cannot have a " .. kind .. " as a key", 0)
    end
    count, codes = put(parcel, count, codes, key, depth)
    count, codes = put(parcel, count, codes, item, depth)
  end
  return count, codes .. "}"
end

function put(parcel, count, codes, value, depth)
  if #codes >= BATCH then count, codes = send_ahead(parcel, count, codes) end
  local kind = type(value)
  if kind == "number" then
    parcel[count + 1] = value
    return count + 1, codes .. "."
  elseif kind == "table" then
    local draft = drafts[value]
    if draft and not draft.used then -- One that is used again is worth keeping.
      draft.used = true
      return put_draft(parcel, count, codes, draft)
    end
    local target = draft and target_of(value) or targets[value]
    if not target then return put_table(parcel, count, codes, value, depth + 1) end
    value = target
  elseif kind == "function" then
    return put_function(parcel, count, codes, value)
  elseif kind == "thread" then
    error("A coroutine cannot leave its script", 0)
  end
  parcel[count + 1] = value
  return count + 1, codes .. (kind == "string" and "'" or ".")
end

local function put_all(parcel, count, codes, ...)
  local values = { ... }
  for place = 1, select("#", ...) do count, codes = put(parcel, count, codes, values[place], 0) end
  return count, codes
end

local PLAIN = { ["nil"] = ".", boolean = ".", number = ".", string = "'" }

-- Returns what Python answers, and the class of an object that needs a proxy.
-- Most calls have only plain values and proxies, so their arguments are their parcel.
function parcels.send(service, ...)
  local values, count, codes = { ... }, select("#", ...), ""
  for place = 1, count do
    local value = values[place]
    local code = PLAIN[type(value)]
    if not code then values[place] = targets[value] end
    if not (code or values[place]) or place > BATCH then
      local parcel = { nil, nil, nil, nil }
      return send(service, parcel, put_all(parcel, 0, "", ...))
    end
    codes = codes .. (code or ".")
  end
  return checked(serve(service, nil, codes, unpack(values, 1, count)))
end

-- Asks for `co` to be woken, and returns the id of the callback that will.
function parcels.wait(co, ...)
  local parcel, id = { functions = { co } }, last_callback + 1
  send("wait_for", parcel, put_all(parcel, 0, "f", ...))
  return id
end

-- A function's result, as it is handed to Python.
function parcels.result(value)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" and kind ~= "thread" then return value end
  local parcel = {}
  send_ahead(parcel, put(parcel, 0, "", value, 0))
  return parcel.begun
end

-- Notes an action, and the line that asks for it, so that it can cross with the call that uses it.
-- A file's top level makes its actions at once, so that a mistake in one shows when it loads.
function parcels.draft(proxy, name, ...)
  local caller = getinfo(2, "fl") or getinfo(1, "fl")
  local file = files[caller.func]
  if not file then
    file = getinfo(caller.func, "S").source
    files[caller.func] = file
  end
  local draft = { name, file, caller.currentline, nil, nil, nil, nil, nil, count = 0, codes = "", used = false }
  local count, codes = put_all(draft, 3, "(...", ...)
  drafts[proxy], draft.count, draft.codes = draft, count, codes .. ")"
  if draft.begun or #codes >= BATCH or parcels.loading then target_of(proxy) end
  return proxy
end

return parcels
