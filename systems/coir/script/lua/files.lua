-- Runs a script's file and its modules, and runs them again when they are saved.

local parts, guard, bridge, tasks, env, mark_late_module = ...
local error, getmetatable, next, rawequal, rawget, rawset = error, debug.getmetatable, next, rawequal, rawget, rawset
local call, callbacks = bridge.call, bridge.callbacks

local is_built_in, libraries = {}, {} -- `libraries` has the original contents of each built-in table.
local snapshot = parts.snapshot(bridge.targets, is_built_in, guard.bodies)
local META, strings = snapshot.META, getmetatable("")

local files = {}
local globals, modules = env, {} -- The fresh ones during a reload, or else the live ones.
local loading, late = {}, {} -- `late` lists the modules that a function required, after the file had run.
local given, recorded, is_reloadable, is_running_file

local function run(name, source)
  local chunk, problem = load(source, "@" .. name, "t", globals)
  if not chunk then error(problem, 0) end
  return (chunk())
end

local function load_module(name)
  local file = call("module", name)
  if loading[name] then error(name .. " is required while it loads. Break the cycle", 0) end
  loading[name] = true
  local _ <close> = setmetatable({}, { __close = function() loading[name] = nil end })
  local module = run(file[1], file[2])
  modules[name] = module == nil or module
end

-- Records what `roots` reach, and the callbacks that were registered after the one numbered `since`.
local function record(into, roots, since)
  for id = since + 1, bridge.last_callback() do
    into.listeners[#into.listeners + 1], roots[#roots + 1] = callbacks[id], callbacks[id]
  end
  snapshot.add(into, roots)
  guard.allow(into.bytes)
end

local function load_late_module(name)
  local since, before, modules_before = bridge.last_callback(), snapshot.copy(env), snapshot.copy(modules)
  do
    is_running_file = true
    mark_late_module(true)
    local _ <close> = setmetatable({}, {
      __close = function()
        is_running_file = false
        mark_late_module(false)
      end,
    })
    load_module(name)
  end
  late[#late + 1] = name
  guard.exempt(function()
    local roots = {}
    for live, was in next, { [env] = before, [modules] = modules_before } do
      for key, value in next, live do
        if not rawequal(was[key], value) then recorded.tables[live][key], roots[#roots + 1] = value, value end
      end
    end
    record(recorded, roots, since)
  end)
end

function env.require(name)
  if modules[name] == nil then
    if is_running_file or not is_reloadable then load_module(name) else load_late_module(name) end
  end
  return modules[name]
end

function files.start(_, window, name, source, reloadable)
  env.window, is_reloadable, recorded = window, reloadable, snapshot.new()
  given = snapshot.copy(env)
  for _, value in next, env do
    if type(value) == "function" then is_built_in[value] = true end
    if value ~= env and snapshot.is_data(value) then
      libraries[value] = snapshot.copy(value)
      for _, member in next, libraries[value] do
        if type(member) == "function" then is_built_in[member] = true end
      end
    end
  end
  is_running_file = true
  local ok = tasks.load(function() run(name, source) end)
  is_running_file = false
  if ok and reloadable then guard.exempt(record, recorded, { env, modules }, 0) end
  return ok, nil
end

local function restored(copy)
  local subject = {}
  for key, value in next, copy do
    if key ~= META then subject[key] = value end
  end
  return setmetatable(subject, copy[META])
end

-- Globals as Coir gives them to a new script, and which live table each of their tables stands for.
local function fresh_globals()
  local fresh, live_of = restored(given), {}
  for name, value in next, fresh do
    if libraries[value] then
      fresh[name] = restored(libraries[value])
      live_of[fresh[name]] = value
    end
  end
  fresh._G, live_of[fresh] = fresh, env
  return fresh, live_of
end

-- A late module first ran with the globals that the script's functions had made, so it is lent those again.
local function reload_late_modules()
  local lent, still_late = {}, {}
  for key, value in next, env do
    if rawget(globals, key) == nil and recorded.tables[env] and recorded.tables[env][key] == nil then
      lent[key] = value
      rawset(globals, key, value)
    end
  end
  for _, name in ipairs(late) do
    if modules[name] == nil and pcall(call, "module", name) then -- Its file may have been deleted.
      load_module(name)
      still_late[#still_late + 1] = name
    end
  end
  for key, value in next, lent do
    if rawequal(rawget(globals, key), value) then rawset(globals, key, nil) end
  end
  return still_late
end

-- The files run with fresh globals, so a reload that fails changes none of them.
function files.reload(_, _, name, source)
  local live_modules, since, methods = modules, bridge.last_callback(), strings.__index
  local fresh, live_of = fresh_globals()
  local fresh_modules, fresh_string, still_late = {}, fresh.string, nil
  globals, modules, is_running_file, live_of[fresh_modules] = fresh, fresh_modules, true, live_modules
  strings.__index = function(_, key) return fresh_string[key] or string[key] end
  guard.allow(recorded.bytes + collectgarbage("count") * 1024) -- The fresh values live beside the old for a while.
  guard.reset_budget()
  local ok = tasks.load(function()
    run(name, source)
    still_late = reload_late_modules()
  end)
  globals, modules, is_running_file, strings.__index = env, live_modules, false, methods
  if ok then
    late = still_late
    guard.exempt(function()
      local new = snapshot.new()
      record(new, { fresh, fresh_modules }, since)
      recorded = parts.merge(snapshot)(recorded, new, live_of, { env, modules, callbacks })
    end)
  end
  guard.allow(recorded.bytes)
  return ok, nil
end

return files
