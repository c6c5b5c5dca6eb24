"""What the game and its server say to each other. Both import this file."""

from typing import Annotated

from msgspec import Meta, Struct

Text = Annotated[str, Meta(max_length=200)]
Coordinate = Annotated[float, Meta(ge=-10_000, le=10_000)]


class Login(Struct):
    name: Text
    password: Text
    create: bool


class Welcome(Struct):
    name: str
    token: str
    """Stands for the account from here on, also after the server has restarted."""


class Score(Struct):
    """Only the highest counts, so sending one twice does no harm. The reply is a Board."""

    token: Text
    points: Annotated[int, Meta(ge=0, le=10**9)]


class Rank(Struct):
    name: str
    points: int


class Board(Struct):
    ranks: list[Rank]


class Join(Struct):
    token: Text


class Walk(Struct):
    x: Coordinate
    y: Coordinate


class Seen(Struct):
    name: str
    x: Coordinate
    y: Coordinate


MESSAGES = {1: Login, 2: Welcome, 3: Score, 4: Board, 5: Join, 6: Walk, 7: Seen}
