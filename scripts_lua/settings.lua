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
  local question = tr("Forget your best score of {best:,}?", { best = variables["account.best"] })
  if wait(gui.confirm(question)) then
    variables.reset("account.best")
    gui.toast(tr("A fresh start"))
  end
end
