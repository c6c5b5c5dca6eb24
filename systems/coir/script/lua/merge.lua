-- Brings a running script in line with a fresh run of its saved files, by a three-way merge: `old` is the
-- snapshot of the last run, `new` is that of the fresh one, and the live values are the third side.
-- Live tables and locals keep their identity. Each old function is replaced by its successor everywhere.

local snapshot = ...
local next, rawequal, rawget, rawlen, rawset, type = next, rawequal, rawget, rawlen, rawset, type
local getinfo, getupvalue, setupvalue = debug.getinfo, debug.getupvalue, debug.setupvalue
local setlocal, upvalueid, upvaluejoin = debug.setlocal, debug.upvalueid, debug.upvaluejoin
local getmetatable, setmetatable = debug.getmetatable, debug.setmetatable
local META, is_data = snapshot.META, snapshot.is_data

local MAX_CANDIDATES = 4
local NONE = {}

local function get(subject, key)
  if key == META then return getmetatable(subject) end
  return rawget(subject, key)
end

local function set(subject, key, value)
  if key == META then setmetatable(subject, value) else rawset(subject, key, value) end
end

local function value_of(cell)
  return (select(2, getupvalue(cell[1][1], cell[1][2])))
end

-- Each cell by its file and name, or false where several have that name.
local function cells_by_key(record)
  local found = {}
  for _, cell in next, record.cells do
    found[cell.key] = found[cell.key] == nil and not record.on_stack[cell.key] and cell
  end
  return found
end

-- Pairs each old table, function and cell with the new one that stands in the same places. `roots` pairs
-- new tables with live ones for certain. Returns old -> new, and new -> old.
local function pair(old, new, roots)
  local candidates, order, pending = {}, {}, {}
  local old_cells, new_cells = cells_by_key(old), cells_by_key(new)

  local function propose(before, after)
    local list = candidates[before]
    if not list then
      list = {}
      candidates[before], order[#order + 1] = list, before
    end
    for _, known in ipairs(list) do
      if known == after then return end
    end
    if #list < MAX_CANDIDATES then
      list[#list + 1] = after
      pending[#pending + 1] = { before, after }
    end
  end

  local function propose_values(before, after)
    if rawequal(before, after) or type(before) ~= type(after) then return end
    local alike = old.seen[before] and new.seen[after] and type(before) ~= "thread"
    if alike and (roots[after] or before) == before then propose(before, after) end
  end

  -- Locals whose name is not unique in their file are paired through the functions that use them.
  local function propose_upvalues(before, after)
    local ids = {}
    for index = 1, getinfo(before, "u").nups do ids[getupvalue(before, index)] = upvalueid(before, index) end
    for index = 1, getinfo(after, "u").nups do
      local was, cell = old.cells[ids[getupvalue(after, index)] or NONE], new.cells[upvalueid(after, index)]
      if was and cell and not (new.on_stack[cell.key] or old_cells[cell.key] and new_cells[cell.key]) then
        propose(was, cell)
      end
    end
  end

  for fresh, live in next, roots do propose(live, fresh) end
  for key, cell in next, new_cells do
    if cell and old_cells[key] then propose(old_cells[key], cell) end
  end
  for place = 1, #old.listeners == #new.listeners and #new.listeners or 0 do
    local before, after = old.listeners[place], new.listeners[place]
    if type(before) == "function" and type(after) == "function" then propose_upvalues(before, after) end
  end
  for _, both in ipairs(pending) do
    local before, after = both[1], both[2]
    if type(before) == "function" then
      propose_upvalues(before, after)
    elseif new.tables[after] then
      local first = old.tables[before] or NONE
      for key, item in next, new.tables[after] do propose_values(first[key], item) end
    else
      propose_values(before.value, after.value)
    end
  end

  -- An edit of `state = idle` to `state = walk` gives idle two candidates. The other one is walk's.
  local new_of, old_of = {}, {}
  for fresh, live in next, roots do new_of[live], old_of[fresh] = fresh, live end
  for most = 1, MAX_CANDIDATES do
    for _, before in ipairs(order) do
      for _, after in ipairs(#candidates[before] == most and candidates[before] or NONE) do
        if not (new_of[before] or old_of[after]) then new_of[before], old_of[after] = after, before end
      end
    end
  end
  return new_of, old_of
end

-- Puts `replacement(value)` in the place of every value that `roots` reach.
local function replace_everywhere(roots, replacement)
  snapshot.walk(roots, {}, {
    table = function(subject)
      local moved
      for key, item in next, subject do
        rawset(subject, key, replacement(item))
        if not rawequal(replacement(key), key) then
          moved = moved or {}
          moved[#moved + 1] = key
        end
      end
      for _, key in ipairs(moved or NONE) do
        if rawget(subject, replacement(key)) == nil then rawset(subject, replacement(key), rawget(subject, key)) end
        rawset(subject, key, nil)
      end
      setmetatable(subject, replacement(getmetatable(subject)))
    end,
    upvalue = function(holder, index, _, value) setupvalue(holder, index, replacement(value)) end,
    variable = function(thread, level, index, _, value) setlocal(thread, level, index, replacement(value)) end,
  })
end

-- `holders` are the tables that reach all of the running script. Returns the snapshot for the next reload.
return function(old, new, roots, holders)
  local new_of, old_of = pair(old, new, roots)

  -- The value that an old or new value becomes after the merge: the live table, or the new function.
  local function final(value)
    local kind = type(value)
    return kind == "table" and old_of[value] or kind == "function" and new_of[value] or value
  end

  local function is_edited(first, fresh)
    first, fresh = final(first), final(fresh)
    if first ~= first and type(first) == "number" then return fresh == fresh end
    return not rawequal(first, fresh) or math.type(first) ~= math.type(fresh) and type(first) == "number"
  end

  local finals = {} -- Live table -> the new copy, with final keys and values.
  for subject, copy in next, new.tables do
    local translated = {}
    for key, item in next, copy do translated[final(key)] = final(item) end
    finals[final(subject)] = translated
  end

  local edit_table
  local edited = {}

  -- If the script has replaced one of the file's tables, the replacement gets that table's edits too.
  local function edit_replacement(live, original)
    if is_data(live) and not (old.tables[live] or finals[live]) and old.tables[original] and finals[original] then
      edit_table(live, original)
    end
  end

  function edit_table(live, original)
    if edited[live] then return end
    edited[live] = true
    local first, fresh = {}, finals[original]
    for key, item in next, old.tables[original] or NONE do first[final(key)] = item end
    -- Items cannot be matched by index in a list whose length both the script and the edit have changed.
    if #fresh ~= #first and rawlen(live) ~= #first then
      for index = 1, math.max(rawlen(live), #fresh) do rawset(live, index, fresh[index]) end
    end
    for key in next, first do
      if fresh[key] == nil then set(live, key, nil) end
    end
    for key, item in next, fresh do
      if is_edited(first[key], item) then
        set(live, key, item)
      elseif key ~= META and is_data(item) then
        edit_replacement(get(live, key), item)
      end
    end
  end

  local result = snapshot.new()
  for live in next, finals do
    if new_of[live] then edit_table(live, live) end
  end
  for id, cell in next, new.cells do
    local was = old_of[cell]
    if was then
      local holder, index = was[1][1], was[1][2]
      if is_edited(was.value, cell.value) then
        setupvalue(holder, index, final(cell.value))
      elseif is_data(cell.value) then
        edit_replacement(value_of(was), final(cell.value))
      end
      for _, user in ipairs(cell) do upvaluejoin(user[1], user[2], holder, index) end
      id = upvalueid(holder, index)
    end
    cell.value, result.cells[id] = final(cell.value), cell
  end

  result.tables, result.listeners, result.on_stack, result.bytes = finals, new.listeners, new.on_stack, new.bytes
  local everything = { holders }
  for value in next, new.seen do
    result.seen[final(value)], everything[#everything + 1] = true, final(value)
  end
  replace_everywhere(everything, final)
  return result
end
