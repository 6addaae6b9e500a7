"""ε-greedy's coin: a random number on a line that ε cuts in two."""

from lessons.kit import Axis, Label, Mark, Plot, Points, Span, num

EXPLORE, EXPLOIT = 1, 0  # their colours


def coin_plot(title: str, epsilon: float, coin: float | None) -> Plot:
    marks: list[Mark] = [
        Span(epsilon, 1, 0, colour=EXPLOIT, light=True),
        Span(0, epsilon, 0, colour=EXPLORE, light=True),
        Label(0.22, 1, f"below ε = {num(epsilon, 4)}: a random arm".ljust(32), EXPLORE),
        Label(0.78, 1, "otherwise: the greedy arm".rjust(32), EXPLOIT),
    ]
    if coin is not None:
        digits = 2 if abs(coin - epsilon) > 0.01 else 5  # enough to tell which side of ε it is on
        marks.append(Points(coin, -1, f"coin {coin:.{digits}f}", "now", "▲"))
    return Plot(title, Axis("", 0, 1), Axis("", -1.5, 1.5), marks, bare=True)
