"""The app in a terminal, against stock Textual apps."""

import os
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.terminal import DOWN, END, HOME, LEFT, RIGHT, UP, Terminal
from tutor.course.contents import all_lessons, lab_lessons
from tutor.course.modules import find_lab
from tutor.course.written import bank_of
from tutor.progress.store import Attempt, Store

HERE = Path(__file__).parent
MLTUTOR = str(Path(sys.executable).with_name("mltutor"))


def peer(name, *words):
    command = [sys.executable, HERE / "peers" / f"{name}.py", *words]
    return Terminal(command, "ready", PYTHONPATH=str(HERE / ".peers") if name == "stock_chart" else "")


def tutor(home, *words, ready="help"):
    return Terminal([MLTUTOR, *words], ready, MLTUTOR_HOME=home)


def fill(home, attempts):
    items = [(each.id, name) for name, lesson in all_lessons().items() for each in bank_of(lesson).questions]
    for day in range(100):
        moment = datetime.now().astimezone() - timedelta(days=100 - day)
        numbers = range(day * attempts // 100, (day + 1) * attempts // 100)
        store = Store(Path(home), lambda moment=moment: moment)
        store.record(*(Attempt(*items[n % len(items)], "question", n % 5 > 0) for n in numbers))


def start_up():
    with TemporaryDirectory() as empty, TemporaryDirectory() as full:
        fill(full, 100_000)
        times = {"stock": [], empty: [], full: []}
        for _ in range(9):
            for name, each in times.items():
                with peer("empty_app") if name == "stock" else tutor(name) as terminal:
                    each.append(terminal.started)
        stock, fresh, used = map(median, times.values())
    yield "Start, 100,000 attempts stored", used, "an empty Textual app", stock
    yield "The same", used, "mltutor with no attempts", fresh


def _stock_step():
    with peer("stock_chart") as terminal:
        return median(terminal.press(RIGHT) for _ in range(15))


def _lab_times(home, name):
    """The slower of stepping near the start and near the end, and a turn of the knob at the third step."""
    lab = find_lab(name)
    with tutor(home, "lab", name) as terminal:
        if lab.moves:
            moves = next(param.example for param in lab.params if param.name == lab.moves.param)
            return median(terminal.press(key.encode()) for key in (moves * 9)[:9]), 0
        terminal.press(RIGHT, 0.3)
        early = median(terminal.press(RIGHT) for _ in range(5))
        terminal.press(END, 0.3)
        late = median(terminal.press(LEFT) for _ in range(5))
        terminal.press(HOME + RIGHT * 3, 0.3)
        knob = median(terminal.press(key, 0.1) for key in (UP, DOWN, DOWN, UP, UP)) if lab.knob else 0
    return max(early, late), knob


def _ranked(what, times):
    ranked = sorted(times, key=times.get, reverse=True)
    print(f"{what}, ms: " + ", ".join(f"{name} {1000 * times[name]:.0f}" for name in ranked), file=sys.stderr)
    return ranked


def lab_steps(names=()):
    with TemporaryDirectory() as home:
        steps, knobs, stock = {}, {}, []
        for index, name in enumerate(names or lab_lessons()):
            stock += [_stock_step()] if index % 12 == 0 else []
            steps[name], knobs[name] = _lab_times(home, name)
        # The worst of so many noisy times is mostly noise, so the slowest are timed twice more.
        for name in sorted(steps, key=steps.get)[-6:]:
            steps[name] = median([steps[name], *(_lab_times(home, name)[0] for _ in range(2))])
    step, knob, chart = _ranked("Steps", steps)[0], _ranked("Knobs", knobs)[0], median(stock)
    yield f"A step, the median of {len(steps)} labs", median(steps.values()), "a textual-plotext chart", chart
    yield f"A step, the slowest lab ({step})", steps[step], "the same", chart
    yield f"A turn of the knob at step 3, the slowest lab ({knob})", knobs[knob], "the same", chart


def lesson_opening():
    lesson = max(all_lessons().values(), key=lambda each: (each.folder / "lesson.md").stat().st_size)
    ours, stock, letters = [], [], []
    for _ in range(5):
        with TemporaryDirectory() as home:
            with Store(Path(home)) as store:
                store.put("place", [lesson.id, 0])
            with tutor(home) as terminal:
                time.sleep(3)
                ours.append(terminal.press(b"\r", 0.3))
                terminal.press(b"/", 0.3)
                letters += [terminal.press(bytes([letter])) for letter in b"margin"]
        with peer("stock_markdown", lesson.folder / "lesson.md") as terminal:
            time.sleep(3)
            stock.append(terminal.press(b"x", 1))
    yield (
        f"Opening the longest lesson ({lesson.id})",
        median(ours),
        "Textual's Markdown widget",
        median(stock),
    )
    yield "A letter in search", median(letters), "one frame at 60 Hz", 1 / 60


def habits():
    """What has no peer: quiz feedback, a held key, idling and long play."""
    with TemporaryDirectory() as home:
        with tutor(home, "quiz", "rate-conditions") as terminal:
            feedback = []
            for _ in range(5):
                feedback.append(terminal.press(b"a", 0.2))
                terminal.press(b"\r", 0.2)
        with tutor(
            home, "lab", "ucb1", "--set", "means=0.3,0.5,0.7,0.45", "--set", "pulls=100000"
        ) as terminal:
            terminal.press(RIGHT, 0.3)
            held = terminal.press(RIGHT * 200, 0.2)
            before = terminal.usage()[0]
            time.sleep(5)
            idle = terminal.usage()[0] - before
            os.write(terminal.screen, b"++ ")
            sizes = []
            for _ in range(2):
                until = time.monotonic() + float(os.environ.get("PLAY_SECONDS", 15))
                while time.monotonic() < until:
                    os.read(terminal.screen, 1 << 16)
                sizes.append(terminal.usage()[1])
    print(
        f"200 queued arrow keys settle in {1000 * held:.0f} ms; 5 idle seconds take {1000 * idle:.0f} ms of CPU; "
        f"memory in play: {sizes[0]:.0f} MB half way, {sizes[1]:.0f} MB at the end.",
        file=sys.stderr,
    )
    yield "Quiz feedback, saved to disk first", median(feedback), "one frame at 60 Hz", 1 / 60
