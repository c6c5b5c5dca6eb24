-- Back, or Escape, pauses.

function on_back()
  gui.open("pause")
  return true
end
