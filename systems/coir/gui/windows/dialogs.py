"""The code of the ready-made windows. Their layouts are in layouts/."""

from typing import Any

from coir.gui.windows.window import IWindow
from coir.scene.actions.tweens import MoveBy

MOST_TOASTS = 3


class Confirm(IWindow):
    def on_click(self, widget: Any) -> None:
        self.close(widget.name == "yes")

    def close(self, result: Any = None) -> None:
        super().close(bool(result))


class Toast(IWindow):
    """Older toasts move up to make room."""

    def on_open(self, **args: Any) -> None:
        self.engine.after(args["seconds"], self.close, owner=self, real_time=True)
        older = [window for window in self.gui.windows if isinstance(window, Toast) and window is not self]
        for toast in older[: 1 - MOST_TOASTS]:
            toast.close()
        lift = MoveBy((0, self["toast"].height * 1.15), 0.2, ease="out_cubic")
        for toast in older:
            if toast.alive:
                toast["toast"].run(lift)
