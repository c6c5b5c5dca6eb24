-- Builds one script's environment, and returns the entry points that machine.py calls.

local parts, serve, build, set_allowance, mark_late_module = ...
local api_names, seed, max_steps, max_seconds, max_bytes = select(6, ...)
local concat, pack, gmatch, match, sub = table.concat, table.pack, string.gmatch, string.match, string.sub

local guard = parts.guard(max_steps, max_seconds, max_bytes, set_allowance)
local env = parts.library(guard, max_bytes, seed)
local bridge = parts.bridge(guard, env.pairs, serve, build)
local tasks = parts.tasks(guard, bridge, env)
local call = bridge.call

for name in gmatch(api_names, "%S+") do
  local group, member = match(name, "^(.-)%.(.*)")
  if group then env[group] = env[group] or {} end
  local home = group and env[group] or env
  home[member or name] = function(...) return call(name, ...) end
end

env.wait, env.spawn = tasks.wait, tasks.spawn

function env.print(...)
  local words = pack(...)
  for place = 1, words.n do words[place] = tostring(words[place]) end
  call("log.info", concat(words, " "))
end

setmetatable(env.variables, {
  __index = function(_, key) return call("variables.get", key) end,
  __newindex = function(_, key, value) call("variables.set", key, value) end,
})

env.ui = setmetatable({}, {
  __index = function(_, id) return call("find", id) end,
  __newindex = function()
    error("A widget cannot be replaced. Set one of its properties, as in ui.title.text", 0)
  end,
})

local files = parts.files(parts, guard, bridge, tasks, env, mark_late_module)

-- For the console: an expression, or else statements.
local function evaluate(_, _, source)
  return tasks.run(function()
    local chunk, problem = load("return " .. source, "=coir", "t", env)
    if not chunk then chunk, problem = load(source, "=coir", "t", env) end
    if not chunk then error(problem, 0) end
    return (chunk())
  end)
end

local MAX_FRAMES, MAX_LEVELS = 12, 60

local function name_of(info)
  local name = info.what == "main" and "main chunk" or info.name
  for key, value in next, env do
    if value == info.func and type(key) == "string" then name = key end
  end
  return name or "a function"
end

local function frame(info, line)
  return concat({ sub(info.source, 2), line, name_of(info) }, "\t")
end

-- The last failure: the guard's reason, the error, and the script's own frames, innermost first.
-- It runs with no hook, so it calls nothing that a script wrote.
local function explain()
  local failure, frames = tasks.failure, {}
  tasks.failure = nil
  for level = 0, MAX_LEVELS do
    local info = debug.getinfo(failure.co, level, "Slnf")
    if not info or #frames == MAX_FRAMES then break end
    if sub(info.source, 1, 1) == "@" then frames[#frames + 1] = frame(info, info.currentline) end
  end
  -- A tail call leaves no frame, so report the function that was called first.
  local entry = #frames == 0 and failure.body and debug.getinfo(failure.body, "Sf")
  if entry and sub(entry.source, 1, 1) == "@" then frames[1] = frame(entry, entry.linedefined) end
  local problem = failure.problem
  if type(problem) == "table" then problem = rawget(problem, "message") end
  local kind = type(problem)
  if kind ~= "string" and kind ~= "number" and kind ~= "userdata" then
    problem = "error() was given a " .. type(failure.problem) .. " value"
  end
  return failure.stop, problem, concat(frames, "\n")
end

local places = setmetatable({}, { __mode = "k" }) -- function -> its name, file and first line

local function place_of(info)
  if not info or sub(info.source, 1, 1) ~= "@" then return end
  places[info.func] = places[info.func] or frame(info, info.linedefined)
  return places[info.func]
end

-- For the profiler: the function that a hook's name or a callback's id stands for.
local function locate(which)
  local target = bridge.callbacks[which] or rawget(env, which)
  if type(target) == "function" then return place_of(debug.getinfo(target, "Sf")) end
  for level = 0, type(target) == "thread" and MAX_LEVELS or -1 do
    local place = place_of(debug.getinfo(target, level, "Snf"))
    if place then return place end
  end
end

local function sample_into(report)
  guard.sample = report and function()
    local place = place_of(debug.getinfo(3, "Snf")) -- Below this function and the hook.
    if place then report(place) end
  end
end

return files.start, tasks.defines, tasks.hook, tasks.callback, tasks.release, bridge.wrap,
  explain, locate, sample_into, files.reload, evaluate
