"""A row of buttons of which one is chosen."""

from coir.core.input_events import Touch
from coir.gui.layout.box import Area
from coir.gui.widgets.controls.button import Button
from coir.gui.widgets.controls.chooser import Choice, Chooser
from coir.gui.widgets.scrolling.scroll_view import ScrollView


class TabsButton(Button):
    tabs: "Tabs"
    choice: Choice

    def activate(self) -> None:
        self._gui.announce_click(self)
        self.tabs._choose(self.choice)


class _Strip(ScrollView):
    def catches_touch(self, touch: Touch) -> bool:
        """Only after a fling. The scroll that centres the chosen tab must not swallow the next tap."""
        return self._controller.positions[0].coasting and super().catches_touch(touch)


class Tabs(Chooser):
    """The tabs share its width, and scroll if they do not fit. With no value, it chooses the first."""

    methods = (*Chooser.methods, "tab_at")

    def build(self) -> None:
        self._strip = _Strip(parent=self, classes="tabs", direction="horizontal", bar=False)
        self._tabs: list[TabsButton] = []
        self._revealed: int | None = None
        self._hold_options()

    def tab_at(self, index: int) -> Button | None:
        """The button of an option, counted from 0."""
        self._gui.settle()
        return self._tabs[index] if 0 <= index < len(self._tabs) else None

    def focus(self) -> None:
        if tab := self.tab_at(max(self.selected_index, 0)):
            tab.focus()

    def refresh(self) -> None:
        choices = self._choices()
        if self.value is None and choices:
            self.value = choices[0].value
        while len(self._tabs) > len(choices):
            self._tabs.pop().destroy()
        while len(self._tabs) < len(choices):
            self._tabs.append(TabsButton(parent=self._strip, classes="tab"))
        selected = self.selected_index
        for index, (tab, choice) in enumerate(zip(self._tabs, choices, strict=True)):
            tab.tabs, tab.part_of, tab.choice = self, self, choice
            tab.text, tab.icon, tab.enabled = choice.text, choice.icon, choice.enabled
            tab.autofocus = self.autofocus and index == max(selected, 0)
            tab.set_state("checked", index == selected)
        if selected != self._revealed:
            self.invalidate_layout()

    def arrange(self, area: Area) -> None:
        super().arrange(area)
        if (selected := self.selected_index) != self._revealed:
            if selected >= 0:
                self._strip.scroll_to(
                    self._tabs[selected], align="center", animate=self._revealed is not None
                )
            self._revealed = selected
