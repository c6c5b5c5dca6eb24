"""More work for the screens of the `gui` suite. A contender mixes its `Screen` there with each of these."""

import subprocess
from functools import cache
from itertools import accumulate
from random import Random

from benchmarks.gui import picture
from benchmarks.gui.picture import Box
from benchmarks.gui.workloads import ChangeTexts, Screen
from benchmarks.sprites.script import HEIGHT, WIDTH
from benchmarks.workload import WrongResultError

CHAT_WIDTH = 400
_WORDS = "anyone want to join the raid at dawn we need a healer and two more swords meet by north gate"
_IDEOGRAPHS = [chr(code) for code in Random(1).sample(range(0x4E00, 0x9FA6), 3000)]
_HOW_OFTEN = list(accumulate(1 / rank for rank in range(1, len(_IDEOGRAPHS) + 1)))


@cache
def cjk_font() -> str:
    found = subprocess.check_output(["fc-match", "--format=%{file}", "Noto Sans CJK JP"], text=True)
    if "CJK" not in found:
        raise WrongResultError("Noto Sans CJK is not installed")
    return found


class Cjk(ChangeTexts):
    """The ideographs are as unevenly common as a language's, so new glyphs keep coming."""

    def prepare(self) -> None:
        chance = Random(self.steps)
        words = (chance.choices(_IDEOGRAPHS, cum_weights=_HOW_OFTEN, k=5) for _ in self.texts[::2])
        self.plan(["".join(word) for word in words])

    def check(self) -> None:
        """An ideograph is as wide as two letters. Those that a font lacks would all be the same box."""
        picture.check_buttons(self.saved_pixels(), [t if t.isascii() else t * 2 for t in self.texts])
        self.plan(_IDEOGRAPHS[: len(self.planned)])
        self.step()
        picture.check_buttons(rgb := self.pixels(), [t if t.isascii() else t * 2 for t in self.texts])
        first, _, third = picture.button_boxes(3)
        if picture.pixels_in(rgb, first) == picture.pixels_in(rgb, third):
            raise WrongResultError("Two ideographs look the same")


class Chat(Screen):
    """`open_window` shows `texts` as wrapped messages, at the left of the screen and scrolled to the end."""

    warm_up_steps = 5
    frames_of_gliding = 0

    def say(self, message: str) -> None:
        raise NotImplementedError

    def first_text(self, index: int) -> str:
        chance = Random(index)
        words = chance.choices(_WORDS.split(), k=chance.randint(2, 20))
        return f"Player {chance.randrange(100)}: {' '.join(words)}"

    def prepare(self) -> None:
        self.message = self.first_text(self.size + self.steps)

    def step(self) -> None:
        self.say(self.message)
        self.frame()

    def check(self) -> None:
        """The newest message is the lowest on the screen, once a glide to it has ended."""
        self.saved_pixels()
        for self.message in ["Good game"] * 3:
            self.step()
        for _ in range(self.frames_of_gliding):
            self.frame()
        picture.check_text(self.pixels(), Box(-6, HEIGHT - 44, CHAT_WIDTH - 30, 44), self.message)


class Counter(Screen):
    """The grid sizes the buttons, and the first one's text changes."""

    warm_up_steps = 10

    def show(self, text: str) -> None:
        raise NotImplementedError

    def step(self) -> None:
        self.texts[0] = f"Gold {self.steps * 37 % 1200}"
        self.show(self.texts[0])
        self.frame()

    def check(self) -> None:
        self.texts[0] = "88"
        self.show("88")
        self.frame()
        super().check()


class Resize(Screen):
    warm_up_steps = 2

    def resize(self, width: int) -> None:
        """Gives the window that width, as a drag of its edge does."""
        raise NotImplementedError

    def button_width(self) -> float:
        """In pixels."""
        raise NotImplementedError

    def begin(self) -> None:
        self.resize(WIDTH - 300)
        super().begin()

    def step(self) -> None:
        self.resize(WIDTH - 300 + self.steps * 7 % 290)
        self.frame()

    def check(self) -> None:
        """The pixels can be read only at the full width."""
        self.resize(width := WIDTH - 150)
        self.frame()
        if abs(self.button_width() - (width / picture.COLUMNS - picture.GAP)) > 2:
            raise WrongResultError(f"A button is {self.button_width()} wide in a window of {width}")
        self.resize(WIDTH)
        self.frame()
        super().check()


class Hover(Screen):
    warm_up_steps = 10

    def point_at(self, x: int, from_top: int) -> None:
        raise NotImplementedError

    def begin(self) -> None:
        self.boxes = [box for box in picture.button_boxes(self.size) if box.top < HEIGHT]
        super().begin()

    def step(self) -> None:
        self.hovered = box = self.boxes[self.steps % len(self.boxes)]
        self.point_at(box.left + box.width // 2, box.top + box.height // 2)
        self.frame()

    def check(self) -> None:
        super().check()
        rgb = self.pixels()
        faces = [picture.face_of(rgb, box) for box in self.boxes]
        if faces.count(picture.face_of(rgb, self.hovered)) != 1:
            raise WrongResultError("The button under the mouse does not stand out")
