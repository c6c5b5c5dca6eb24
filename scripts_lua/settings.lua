-- The switches are bound to their variables in the layout. What needs logic is here.

function on_open()
  ui.language.value = language()
end

function on_change(widget)
  if widget == ui.language then
    variables["preferences.language"] = widget.value
  end
end

function on_click(widget)
  if widget ~= ui.forget then
    return
  end
  if wait(gui.confirm(tr("Forget your best scores?"))) then
    events.emit("scores.forget")
    gui.toast(tr("A fresh start"))
  end
end
