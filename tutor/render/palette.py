"""The colours of the two themes, as 0xRRGGBB."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from rich.color import Color
from rich.style import Style

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Colours = TypeVar("Colours", int, "NDArray[np.int64]")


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
    depth: Literal["full", "256", "16", "none"] = "full"  # with less than full colour, charts add texture

    @property
    def shows_tints(self) -> bool:
        """Whether a faint tint can be told from the background."""
        return self.depth in ("full", "256")

    @property
    def now(self) -> int:
        return self.warning

    @property
    def target(self) -> int:
        return self.good

    @property
    def guess(self) -> int:
        return self.series[3]

    @property
    def rival(self) -> int:
        return self.series[5]

    @property
    def ghost(self) -> int:
        return self.muted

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

# Each of these is one of the 16 standard colours, by the value that Rich knows it by. Left to be rounded,
# the themes' soft colours would nearly all turn grey.
_IN_16_COLOURS = {
    "dark": Palette(
        "dark", 0x000000, 0x000000, 0xFFFFFF, 0xAAAAAA, 0x555555, 0x55FFFF, 0xFFFFFF, 0x55FF55, 0xFF5555, 0xFFFF55,
        (0x55FFFF, 0xAA5500, 0x55FF55, 0xFF55FF, 0xFFFF55, 0x5555FF, 0xFF5555, 0xAA00AA), "16",
    ),
    "light": Palette(
        "light", 0xFFFFFF, 0xFFFFFF, 0x000000, 0x555555, 0xAAAAAA, 0x0000AA, 0x000000, 0x00AA00, 0xAA0000, 0xAA5500,
        (0x0000AA, 0xAA5500, 0x00AA00, 0xAA00AA, 0x555555, 0x00AAAA, 0xAA0000, 0x5555FF), "16",
    ),
}  # fmt: skip


def for_terminal(theme: Palette, colour_system: str | None, no_colour: bool) -> Palette:
    """The theme as a terminal can show it. `colour_system` is Rich's name for what the terminal has."""
    if no_colour:
        return theme._replace(depth="none")
    if colour_system in ("standard", "windows"):
        return _IN_16_COLOURS[theme.name]
    return theme._replace(depth="256" if colour_system == "256" else "full")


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


def blend(base: Colours, tint: int, share: float) -> Colours:
    """The colour that lies `share` of the way from `base` to `tint`. `base` may be an array of colours."""
    part = round(256 * share)
    red, green, blue = (
        ((base >> shift & 255) * (256 - part) + (tint >> shift & 255) * part + 128) >> 8
        for shift in (16, 8, 0)
    )
    mixed: Colours = red << 16 | green << 8 | blue
    return mixed
