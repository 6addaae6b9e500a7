"""The colours of the two themes, as 0xRRGGBB."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

from rich.color import Color
from rich.style import Style


class Palette(NamedTuple):
    name: str
    background: int
    panel: int  # behind code, bars and the selected row
    text: int
    muted: int
    faint: int  # borders and axes
    accent: int
    maths: int
    good: int
    bad: int
    warning: int
    series: tuple[int, ...]
    depth: Literal["full", "256", "none"] = "full"  # with less than full colour, charts add texture

    def colour(self, name: int | str) -> int:
        """A series by its number, or a role such as 'muted' by its name."""
        return int(getattr(self, name)) if isinstance(name, str) else self.series[name % len(self.series)]

    def ink(self, name: int | str = "text", *, on: str = "background", bold: bool = False) -> Style:
        return style(self.colour(name), self.colour(on), bold, self.depth == "256")


DARK = Palette(
    "dark", 0x14171F, 0x252B3A, 0xDDE1EA, 0x939CB0, 0x4A5368, 0x6CB6FF, 0xF2DDA8, 0x6FD08C, 0xFF7B7B, 0xF5C451,
    (0x5AB0FF, 0xFFA552, 0x62D196, 0xE887D6, 0xE8D95B, 0x62D8DE, 0xFF8080, 0xAE9CFF),
)  # fmt: skip
LIGHT = Palette(
    "light", 0xFBFAF7, 0xE7E6E1, 0x22262E, 0x626A78, 0xAEB3BD, 0x0B62C4, 0x6A3D00, 0x15793A, 0xC42B2B, 0x9A6400,
    (0x0B6BD3, 0xCC5A00, 0x118049, 0xB0329A, 0x8A7A00, 0x00808A, 0xC93434, 0x6A4FD8),
)  # fmt: skip


@lru_cache(maxsize=1024)
def _nearest_of_256(rgb: tuple[int, int, int]) -> int:
    return min(range(16, 256), key=lambda number: math.dist(rgb, Color.from_ansi(number).get_truecolor()))


@lru_cache(maxsize=8192)
def style(foreground: int, background: int, bold: bool = False, coarse: bool = False) -> Style:
    def colour(value: int) -> Color:
        rgb = value >> 16, value >> 8 & 255, value & 255
        # Rich's own reduction rounds each channel alone, which turns a faint tint into a loud one.
        return Color.from_ansi(_nearest_of_256(rgb)) if coarse else Color.from_rgb(*rgb)

    return Style(color=colour(foreground), bgcolor=colour(background), bold=bold or None)


def blend(base: int, tint: int, share: float) -> int:
    """The colour that lies `share` of the way from `base` to `tint`."""
    return sum(
        round((base >> shift & 255) * (1 - share) + (tint >> shift & 255) * share) << shift
        for shift in (16, 8, 0)
    )
