-- Stops a script that runs too long or holds too much.

local max_steps, max_seconds, script_bytes, set_allowance = ...
local clock, collectgarbage, error, type = os.clock, collectgarbage, error, type
local create, sethook = coroutine.create, debug.sethook

local TICK = 1000
local SAMPLE = 8 * TICK
local steps, began, max_bytes = 0, nil, script_bytes
local allowance, is_exempt = 0, false

-- guard.stop: why all that is running must unwind ("steps", "time", "memory" or "halt"), or nil.
-- guard.failed_coroutine: the innermost coroutine that was unwound.
-- guard.sample: while the profiler measures, what is called now and then from inside the running function.
-- guard.bodies: the function that each coroutine was made with.
local guard = { bodies = setmetatable({}, { __mode = "k" }) }

local function over_budget()
  local now = clock()
  steps, began = steps + TICK, began or now
  if steps > max_steps then return "steps" end
  if now - began > max_seconds then return "time" end
  if collectgarbage("count") * 1024 > max_bytes then
    collectgarbage()
    if collectgarbage("count") * 1024 > max_bytes then return "memory" end
  end
end

local function tick()
  local stop = guard.stop or over_budget()
  if stop then
    guard.stop = stop
    error(stop, 0)
  end
  if guard.sample and steps % SAMPLE == 0 then guard.sample() end
end

function guard.reset_budget()
  steps, began = 0, nil
end

-- Memory that Coir holds in this state for hot reload does not count against the script.
function guard.allow(bytes)
  allowance, max_bytes = bytes, script_bytes + bytes
  if not is_exempt then set_allowance(bytes) end
end

-- Runs Coir's own code with no limits. `body` must call nothing that a script wrote.
function guard.exempt(body, ...)
  local hook, mask, count = debug.gethook()
  sethook()
  is_exempt = true
  set_allowance(nil)
  local ok, problem = pcall(body, ...)
  is_exempt = false
  set_allowance(allowance)
  if hook then sethook(hook, mask, count) end
  if not ok then error(problem, 0) end
end

-- A hook belongs to one coroutine, so every coroutine is made here.
function guard.coroutine(body)
  local co = create(body)
  sethook(co, tick, "", TICK)
  guard.bodies[co] = body
  return co
end

-- Whether an error is one that a script may not catch. Userdata is a Python exception, such as Ctrl-C.
function guard.is_fatal(problem)
  if problem == "not enough memory" then guard.stop = guard.stop or "memory" end
  return guard.stop ~= nil or type(problem) == "userdata"
end

-- Takes what pcall or resume returned, and raises a fatal error again.
function guard.pass(co, ok, ...)
  if not ok and guard.is_fatal((...)) then
    guard.failed_coroutine = guard.failed_coroutine or co
    error((...), 0)
  end
  return ok, ...
end

return guard
