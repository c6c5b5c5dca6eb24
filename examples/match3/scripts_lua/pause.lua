function on_click(widget)
  if widget == ui.leave and wait(gui.confirm(tr("Give up this level?"))) then
    events.emit("level.leave")
  end
end
