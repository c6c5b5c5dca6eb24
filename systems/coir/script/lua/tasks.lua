-- Runs each hook and callback in a coroutine, so that any of them can wait.

local guard, bridge, env = ...
local error, rawget, type = error, rawget, type
local close, resume, running, status, yield =
  coroutine.close, coroutine.resume, coroutine.running, coroutine.status, coroutine.yield
local isyieldable = coroutine.isyieldable
local callbacks, call, export = bridge.callbacks, bridge.call, bridge.export
local pass, reset_budget = guard.pass, guard.reset_budget

local DONE = {}
local bodies = setmetatable({}, { __mode = "k" }) -- worker -> the function that it runs
local waiting = setmetatable({}, { __mode = "k" }) -- coroutine -> the id of the callback that wakes it
local routines = setmetatable({}, { __mode = "k" }) -- worker -> the id of its call, once that has waited
local idle, loader, updater
local tasks = {}

local function plain(value)
  local kind = type(value)
  if kind == "string" or kind == "number" or kind == "boolean" then return value end
end

local function work(convert, body, ...)
  return work(yield(DONE, convert((body(...)))))
end

local function settle(co, ok, mark, result)
  if ok and mark == DONE then
    idle = co
    if co == updater then updater = nil end
    local id = routines[co]
    if not id then return true, result end
    routines[co] = nil
    return -id, nil
  end
  if ok and (waiting[co] or not bodies[co]) then return true, nil end
  if ok then mark = "coroutine.yield works only in a coroutine that the script made. Use wait()" end
  guard.is_fatal(mark)
  tasks.failure = { problem = mark, co = guard.failed_coroutine or co, body = bodies[co], stop = guard.stop }
  guard.stop, guard.failed_coroutine = nil, nil
  return false, nil
end

-- A hook or callback that waits returns an id in place of `true`, by which Python tracks it.
local function settle_call(co, ok, mark, result)
  if not ok or mark == DONE or not waiting[co] then return settle(co, ok, mark, result) end
  routines[co] = waiting[co]
  return routines[co], nil
end

local function worker_for(body)
  local co = idle or guard.coroutine(work)
  idle, bodies[co] = nil, body
  return co
end

function tasks.defines(name)
  return type(rawget(env, name)) == "function"
end

-- Each entry point returns whether it succeeded, and a result. An `outermost` call resets the step and time budget.

function tasks.load(body)
  loader = worker_for(body)
  local ok = settle(loader, resume(loader, plain, body))
  loader = nil
  return ok, nil
end

function tasks.run(body)
  reset_budget()
  local co = worker_for(body)
  return settle(co, resume(co, export, body))
end

function tasks.hook(outermost, name, ...)
  local body = rawget(env, name)
  if type(body) ~= "function" then return true, nil end
  local updating = name == "on_update"
  if updating and updater and waiting[updater] then return true, nil end
  if outermost then reset_budget() end
  local co = worker_for(body)
  if updating then updater = co end
  return settle_call(co, resume(co, export, body, ...))
end

function tasks.callback(outermost, id, ...)
  local target = callbacks[id]
  if outermost then reset_budget() end
  if type(target) == "function" then
    local co = worker_for(target)
    return settle_call(co, resume(co, plain, target, ...))
  end
  if waiting[target] ~= id then return true, nil end
  waiting[target] = nil
  return settle(target, resume(target, ...))
end

function tasks.release(id)
  local target = callbacks[id]
  callbacks[id] = nil
  if target and waiting[target] == id then waiting[target] = nil end
end

function tasks.wait(...)
  local co = running()
  if co == loader then error("wait cannot be used while the file loads. Move it into on_open", 0) end
  if not isyieldable() then error("wait cannot be used in a callback of string.gsub or the like", 0) end
  local wake, id = bridge.callback(co)
  call("wait_for", wake, ...)
  waiting[co] = id
  return yield()
end

local function guarded_resume(co, ...)
  if waiting[co] or bodies[co] then return false, "cannot resume a coroutine that the engine will resume" end
  return pass(co, resume(co, ...))
end

local function unwrap(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

function tasks.spawn(body, ...)
  local co = guard.coroutine(body)
  unwrap(guarded_resume(co, ...))
  return co
end

env.coroutine = {
  create = guard.coroutine, isyieldable = isyieldable, resume = guarded_resume, running = running,
  status = status, yield = yield,
  close = function(co)
    if bodies[co] then error("Only a coroutine that the script made can be closed", 0) end
    if status(co) == "suspended" then waiting[co] = nil end
    return pass(co, close(co))
  end,
  wrap = function(body)
    local co = guard.coroutine(body)
    return function(...) return unwrap(guarded_resume(co, ...)) end
  end,
}

return tasks
