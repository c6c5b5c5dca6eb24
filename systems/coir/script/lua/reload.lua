-- Runs a saved file again in a running script. Functions are replaced. A variable keeps the value that
-- it has come to, unless the file now starts it at another.

local env, callbacks = ...
local getmetatable, next, rawget, rawset, sub, type = getmetatable, next, rawget, rawset, string.sub, type
local getinfo, getupvalue, setupvalue = debug.getinfo, debug.getupvalue, debug.setupvalue
local upvalueid, upvaluejoin = debug.upvalueid, debug.upvaluejoin

local MOST_NOTED = 20000 -- Values. Past them, the file's always win.
local META = {} -- The key under which a copy has its metatable.
local built_in = { [env] = true }
for _, value in next, env do built_in[value] = true end

local function is_data(value)
  return type(value) == "table" and not built_in[value] and getmetatable(value) ~= false
end

-- The file-level locals that functions use, by file and name. Each has all the places that share it.
local function find_locals(roots)
  local locals, seen = {}, {}
  local function visit(value)
    if value == nil or value ~= value or seen[value] then return end
    if is_data(value) then
      seen[value] = true
      for _, item in next, value do visit(item) end
      return visit(getmetatable(value))
    end
    local source = type(value) == "function" and getinfo(value, "S").source
    if not source or sub(source, 1, 1) ~= "@" then return end
    seen[value] = true
    for index = 1, getinfo(value, "u").nups do
      local name, item = getupvalue(value, index)
      if name ~= "_ENV" then
        local key, id = source .. ":" .. name, upvalueid(value, index)
        local shared = locals[key] or { id = id }
        shared.ambiguous = shared.ambiguous or shared.id ~= id
        locals[key], shared[#shared + 1] = shared, { value, index }
        visit(item)
      end
    end
  end
  visit(roots)
  return locals
end

local function value_of(shared)
  return (select(2, getupvalue(shared[1][1], shared[1][2])))
end

-- Breadth first, so that a huge table crowds out no variable.
local function copy(root)
  local copies, waiting, left = {}, {}, MOST_NOTED
  local function twin(value)
    if not is_data(value) then return value end
    if not copies[value] then copies[value], waiting[#waiting + 1] = {}, value end
    return copies[value]
  end
  twin(root)
  for _, value in ipairs(waiting) do
    copies[value][META] = twin(getmetatable(value))
    for key, item in next, value do
      left = left - 1
      if left < 0 then return copies[root] end
      copies[value][key] = twin(item)
    end
  end
  return copies[root]
end

-- What a file left behind when it had just run. `since` is the last callback from before that.
local function note(globals, modules, since)
  local own, listeners, values = {}, {}, {}
  for name, value in next, globals do
    if not built_in[value] then own[name] = value end
  end
  for id, target in next, callbacks do
    if id > since then listeners[id] = target end
  end
  local locals = find_locals({ own, modules, listeners })
  for key, shared in next, locals do values[key] = value_of(shared) end
  local state = { globals = own, modules = modules, locals = values }
  return { locals = locals, state = state, first = copy(state) }
end

-- Gives the running script what `fresh` noted. `chunks` are the files that ran with other globals.
local function take_on(running, fresh, chunks)
  local merged, successors = {}, {}

  local function merge(now, first, new)
    if is_data(now) and is_data(new) then
      if not merged[new] then merged[new] = now end
      if merged[new] ~= now or now == new or merged[now] then return merged[new] end
      merged[now], first = now, is_data(first) and first or {}
      for key in next, first do
        if rawget(new, key) == nil then rawset(now, key, nil) end
      end
      for key, item in next, new do rawset(now, key, merge(rawget(now, key), first[key], item)) end
      local class = merge(getmetatable(now), first[META], getmetatable(new))
      if is_data(class) then debug.setmetatable(now, class) end
      return now
    end
    if type(now) == "function" and type(new) == "function" then successors[now] = new end
    if new == first then return now end
    return merged[new] or new
  end

  for _, chunk in next, chunks do setupvalue(chunk, 1, env) end
  local first, state = running.first, fresh.state
  fresh.state.modules = merge(running.state.modules, first.modules, state.modules)
  for name in next, first.globals do
    if state.globals[name] == nil then env[name] = nil end
  end
  for name, value in next, state.globals do env[name] = merge(env[name], first.globals[name], value) end
  for key, shared in next, fresh.locals do
    local old = running.locals[key]
    if old and not (old.ambiguous or shared.ambiguous) then
      local holder, index = old[1][1], old[1][2]
      setupvalue(holder, index, merge(value_of(old), first.locals[key], state.locals[key]))
      for _, user in ipairs(shared) do upvaluejoin(user[1], user[2], holder, index) end
    end
  end
  for id, target in next, callbacks do callbacks[id] = successors[target] or target end
  return fresh
end

return { note = note, take_on = take_on }
