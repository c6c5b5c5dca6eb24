-- The choice of level. Winning one opens the next.

function on_open()
  local stars, levels = saves.load("stars", {}), tables.rows("levels")
  for number, level in ipairs(levels) do
    level.stars = stars[number] or 0
    level.open = number <= #stars + 1
  end
  window.data.levels = levels

  for number, gem in ipairs({ ui.ruby, ui.emerald, ui.sapphire }) do
    local rise = MoveBy({ 0, 16 }, 0.9 + 0.2 * number, { ease = "in_out_sine" })
    gem:run((rise + rise:reversed()):forever())
  end
end

function on_select(list)
  events.emit("level.play", list.selected_item.id)
end
