-- The logic of assets/ui/pause.xml. client/game.py listens for these events.

function on_open()
  events.emit("game.pause")
end

function on_close()
  events.emit("game.resume")
end

function on_click(widget)
  if widget == ui.leave and wait(gui.confirm(tr("End this round?"))) then
    events.emit("game.finish")
    window:close()
  end
end
