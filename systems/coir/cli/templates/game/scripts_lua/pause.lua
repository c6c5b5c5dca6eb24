-- The logic of assets/ui/pause.xml. client/game.py listens for the event.

function on_click(widget)
  if widget == ui.leave and wait(gui.confirm(tr("End this round?"))) then
    events.emit("game.finish")
    window:close()
  end
end
