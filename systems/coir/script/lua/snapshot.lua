-- Records the values that a script's files start with, so that a reload can tell an edit from a change
-- that the running script made. It uses raw access only, and so calls nothing that a script wrote.

local getmetatable, next, sub, type = debug.getmetatable, next, string.sub, type
local getinfo, getlocal, getupvalue, upvalueid = debug.getinfo, debug.getlocal, debug.getupvalue, debug.upvalueid

local snapshot = { META = {} } -- META is the key under which a table's copy holds its metatable.
local META = snapshot.META
local is_proxy, is_built_in, bodies = ...
local BYTES_PER_ENTRY, BYTES_PER_OBJECT = 48, 256 -- At most, since Lua rounds a table's size up to a power of two.

local function is_data(value)
  return type(value) == "table" and not is_proxy[value]
end
snapshot.is_data = is_data

-- The file that a function or stack frame comes from, or nil if it is Coir's or Lua's own.
local function file_of(info)
  return sub(info.source, 1, 1) == "@" and info.source or nil
end

-- Returns a shallow copy, and the number of its entries.
function snapshot.copy(subject)
  local copy, count = { [META] = getmetatable(subject) }, 0
  for key, item in next, subject do copy[key], count = item, count + 1 end
  return copy, count
end

-- Visits all that `roots` reach, but for what is in `seen`: visit.table(subject),
-- visit.upvalue(holder, index, name, value, file) and visit.variable(thread, level, index, name, value, file).
function snapshot.walk(roots, seen, visit)
  local pending, count = {}, 0
  local function reach(value)
    local kind = type(value)
    if (kind == "table" or kind == "function" or kind == "thread")
      and not (seen[value] or is_proxy[value] or is_built_in[value]) then
      count = count + 1
      seen[value], pending[count] = true, value
    end
  end

  local function walk_table(subject)
    for key, item in next, subject do
      reach(key)
      reach(item)
    end
    reach(getmetatable(subject))
    visit.table(subject)
  end

  local function walk_function(subject)
    local info = getinfo(subject, "Su")
    local file = file_of(info)
    for index = 1, info.nups do
      local name, value = getupvalue(subject, index)
      if file or name == "co" then reach(value) end -- A function from coroutine.wrap holds its coroutine as `co`.
      if file then visit.upvalue(subject, index, name, value, file) end
    end
  end

  local function walk_thread(thread)
    for level = 0, math.maxinteger do
      local info = getinfo(thread, level, "Sf")
      if not info then break end
      local file = file_of(info)
      for index = 1, file and math.maxinteger or 0 do
        local name, value = getlocal(thread, level, index)
        if not name then break end
        reach(value)
        visit.variable(thread, level, index, name, value, file)
      end
      if file then reach(info.func) end
    end
    reach(bodies[thread]) -- One that has not started has no frames.
  end

  local walkers = { table = walk_table, ["function"] = walk_function, thread = walk_thread }
  for _, root in next, roots do reach(root) end
  while count > 0 do
    local value = pending[count]
    count = count - 1
    walkers[type(value)](value)
  end
end

-- `tables` has a shallow copy of each table. `cells` has each local that a function uses, by its upvalue id,
-- with its file and name as `key`, its `value`, and the functions and indexes that share it.
-- `listeners` are the callbacks that the files registered, in order. `bytes` is the memory that it takes.
function snapshot.new()
  return { tables = {}, cells = {}, listeners = {}, seen = {}, on_stack = {}, bytes = 0 }
end

-- Adds what `roots` reach and `record` does not have yet.
function snapshot.add(record, roots)
  local tables, cells = record.tables, record.cells
  snapshot.walk(roots, record.seen, {
    table = function(subject)
      local copy, count = snapshot.copy(subject)
      tables[subject], record.bytes = copy, record.bytes + BYTES_PER_OBJECT + count * BYTES_PER_ENTRY
    end,
    upvalue = function(holder, index, name, value, file)
      local id = upvalueid(holder, index)
      local cell = cells[id] or { key = file .. ":" .. name, value = value }
      cells[id], cell[#cell + 1], record.bytes = cell, { holder, index }, record.bytes + BYTES_PER_OBJECT
    end,
    variable = function(_, _, _, name, _, file) record.on_stack[file .. ":" .. name] = true end,
  })
end

return snapshot
