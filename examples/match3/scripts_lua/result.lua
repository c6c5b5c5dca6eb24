-- The end of a level. A win is worth a star, and each third of its moves that is spared another.

local next_level

function on_open(args)
  local level, play = args.level, args.play
  local won = play.score >= level.goal
  next_level = won and math.min(level.id + 1, tables.count("levels")) or level.id
  ui.title.text = won and tr("You win!") or tr("Out of moves")
  ui.play.text = next_level > level.id and tr("Next level") or tr("Play again")
  window.data.won, window.data.stars = won, 0
  if not won then return end

  local earned, stars = 1 + 3 * play.moves // level.moves, saves.load("stars", {})
  stars[level.id] = math.max(stars[level.id] or 0, earned)
  saves.save("stars", stars)

  for star = 1, earned do
    wait(0.3)
    window.data.stars = star
    sound.play("sound/chime.wav", { pitch = 1 + star / 4 })
    ui.stars:run(ScaleTo(1.2, 0.08) + ScaleTo(1, 0.2))
  end
end

function on_click(widget)
  if widget == ui.play then events.emit("level.play", next_level) end
end
