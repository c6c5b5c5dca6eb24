"""The Render page: the game's draw calls, overdraw and atlas."""

from typing import Any

import PIL.Image

from coir.core.errors import UsageError
from coir.debugger.pages.profiler_page import NONE, ProfilerPage, Refresh
from coir.debugger.palette import AMBER, DIM, RED
from coir.debugger.widgets.bitmap import PixelView
from coir.debugger.widgets.figures import Figures
from coir.debugger.widgets.marks import format_bytes, format_number
from coir.debugger.widgets.table import Field, Table
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Row
from coir.gui.widgets.controls.tabs import Tabs
from coir.gui.widgets.text.label import Label
from coir.profiler.draw_report import HEAT, AtlasPage, DrawReport

_UNUSED = (38, 46, 64, 255)
_KEY: dict[str, Any] = {"width": 26, "radius": 4, "align": "center", "weight": 600}


class RenderPage(ProfilerPage):
    """The overlay has a draw list and an atlas of its own, so none of it is in these figures."""

    def create(self) -> None:
        super().create()
        self._picture: DrawReport | None = None
        self._figures = Figures(parent=self.root, name="totals")
        self._count = self.throttled(self._count_now)
        sections = {"Draw calls": self._calls, "Overdraw": self._overdraw, "Atlas": self._atlas}
        self.add_sections(sections, self.root)

    def update(self) -> None:
        self._count()
        if self._picture and not self._picture.layers.size:  # No frame had been drawn yet.
            self._count_now()
        super().update()

    def _count_now(self) -> None:
        try:
            self._picture = picture = self.profiler.picture()
        except UsageError:
            self._figures.show({"nothing is drawn": NONE})
            return
        figures = {
            "draw calls": len(picture.calls),
            "vertices": picture.vertices,
            "pixels filled": _format_pixels(picture.pixels_filled),
            "overdraw": f"{picture.overdraw:.2f}\N{MULTIPLICATION SIGN}",
        }
        self._figures.show(
            figures, {"overdraw": RED if picture.overdraw > 5 else AMBER} if picture.overdraw > 3 else {}
        )

    def _calls(self, parent: Widget) -> Refresh:
        pixels = Field("pixels", 52, lambda count: _format_pixels(count) if count else NONE, bar=True)
        fields = Field("#", 20, color=DIM), Field("why it is a new call"), Field("quads", 48), pixels
        table = Table(*fields, parent=parent, name="calls", grow=1, empty="Nothing is drawn")
        table.tint = lambda row: None if row[3] else DIM
        detail = self.note("Only a clip breaks a batch: no image, font or blend does.", parent)
        table.on("pick", lambda _: setattr(detail, "text", f"Call {table.picked[0]}: {table.picked[1]}"))
        return lambda: table.show(
            [(n, *call) for n, call in enumerate(self._picture.calls if self._picture else (), 1)]
        )

    def _overdraw(self, parent: Widget) -> Refresh:
        bitmap = PixelView(parent=parent, name="heat", classes="card", grow=1, filter="nearest")
        legend = Row(parent=parent, gap=2)
        Label(parent=legend, text="Times painted", classes="note", grow=1)
        for times, color in enumerate(HEAT):
            text, ink = f"{times}{'+' * (times == len(HEAT) - 1)}", "#ffffff" if times < 2 else "#0a0e16"
            Label(parent=legend, text=text, fill=color, text_color=ink, **_KEY)
        shown: DrawReport | None = None

        def refresh() -> None:
            nonlocal shown
            if (picture := self._picture) is not shown and picture and picture.layers.size:
                shown, (height, width) = picture, picture.layers.shape
                bitmap.show(
                    PIL.Image.fromarray(picture.heat_map(max(int(bitmap.shrinkage((width, height))), 1)))
                )

        return refresh

    def _atlas(self, parent: Widget) -> Refresh:
        figures = Figures(parent=parent, name="textures")
        chooser = Tabs(parent=parent, name="atlas pages", classes="choice", items=["1"], visible=False)
        bitmap = PixelView(parent=parent, name="atlas", classes="card", grow=1)
        shown: object = None

        def refresh() -> None:
            nonlocal shown
            pages = self.profiler.atlas_pages()
            held, used = sum(page.bytes for page in pages), sum(page.used_bytes for page in pages)
            counted = "page" if len(pages) == 1 else f"{len(pages)} pages"
            figures.show(
                {
                    "texture memory": format_bytes(held),
                    "in use": f"{used / held:.0%}",
                    counted: "{}\N{MULTIPLICATION SIGN}{}".format(*pages[0].size),
                    "images, glyphs": sum(len(page.regions) for page in pages),
                }
            )
            if len(chooser.items) != len(pages):
                chooser.items, chooser.visible = [str(n + 1) for n in range(len(pages))], len(pages) > 1
            page = pages[max(chooser.selected_index, 0)]
            if (now := (page.size, page.regions, shrinkage := bitmap.shrinkage(page.size))) != shown:
                shown = now
                bitmap.show(_thumbnail(page, shrinkage))

        chooser.on("change", lambda _: refresh())
        return self.throttled(refresh)


def _thumbnail(page: AtlasPage, shrinkage: float) -> PIL.Image.Image:
    """Made at up to twice the size that it is shown at, which the graphics card then smooths."""
    pixels = page.pixels(max(int(shrinkage / 2 + 0.99), 1))
    contents = PIL.Image.frombytes("RGBa", pixels.shape[1::-1], pixels.tobytes()).convert("RGBA")
    return PIL.Image.alpha_composite(PIL.Image.new("RGBA", contents.size, _UNUSED), contents)


def _format_pixels(count: int) -> str:
    return f"{count / 1e6:.2f} M" if count >= 1_000_000 else format_number(count)
