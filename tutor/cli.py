"""The `mltutor` command. Each command imports what it needs, so that none pays for the others."""

import gc
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lessons.errors import InputError, unknown
from tutor.ui.common.requests import OpenLab, OpenLesson, OpenPaper, OpenQuiz, OpenReview

if TYPE_CHECKING:
    from tutor.playback.recipe import Recipe
    from tutor.progress.store import Store
    from tutor.ui.app import Tutor

Command = Callable[..., None]
SEEDS = click.IntRange(0, 2**32 - 1)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON; ask nothing and record nothing.")
plain = click.option("--plain", is_flag=True, help="Work line by line, for screen readers and pipes.")
seeded = click.option("--seed", type=SEEDS, metavar="N", help="Draw the same questions every time.")


def lab_options(command: Command) -> Command:
    for option in (
        click.option("--versus", multiple=True, metavar="LAB|NAME=VALUE", help="Compare with another run."),
        click.option("--positive", metavar="LABEL", help="The positive class, against all the others."),
        click.option("--without", metavar="A,B", help="The table's columns to leave out."),
        click.option("--features", metavar="A,B", help="The table's columns to use as features."),
        click.option("--target", metavar="COLUMN", help="The table's column to predict."),
        click.option("--data", type=Path, metavar="FILE", help="Your own data file."),
        click.option("--seed", type=SEEDS, default=0, metavar="N", help="Fixes everything random."),
        click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="A setting; repeatable."),
        click.argument("name", metavar="ID"),
    ):
        command = option(command)
    return command


def _columns(names: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (names or "").split(","))))


def _recipe(
    name: str, settings: list[str], features: str | None, without: str | None, versus: list[str], **rest: Any
) -> "Recipe":
    from tutor.course.modules import find_lab
    from tutor.playback.recipe import Recipe, read_settings, read_versus

    recipe = Recipe(
        find_lab(name),
        features=_columns(features) or None,
        without=_columns(without),
        versus=read_versus(versus),
        **rest,
    )
    return recipe.set(read_settings(settings))


def _complain(message: str) -> None:
    print("".join(c if c.isprintable() else " " if c.isspace() else "�" for c in message), file=sys.stderr)


@contextmanager
def _store() -> Iterator["Store"]:
    from tutor.progress.store import Store
    from tutor.signals import closed_on_termination

    store = Store()
    try:
        with closed_on_termination(store):
            yield store
    finally:
        if warning := store.take_warning():
            _complain(warning)


def _interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _launch(first: Callable[["Tutor"], object] | None = None) -> None:
    if not _interactive():
        raise InputError("The app needs a terminal; without one use 'run', 'list', --plain or --json.")
    # Textual finishes opening a screen on its next frame, so shorter frames make that sooner.
    os.environ.setdefault("TEXTUAL_FPS", "120")
    from tutor.ui.app import Tutor

    with _store() as store:
        app = Tutor(store, first)
        gc.freeze()
        gc.enable()
        app.run()
    sys.exit(1 if app.return_code is None else app.return_code)  # None when it ended without being asked to


class Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not args[0].startswith("-"):
            raise unknown("command", args[0], self.commands)
        return super().resolve_command(ctx, args)


@click.group(
    cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="mltutor", prog_name="mltutor")
@click.pass_context
def mltutor(context: click.Context) -> None:
    """A machine-learning course in the terminal. With no command, opens the app."""
    if context.invoked_subcommand is None:
        _launch()
    else:
        gc.enable()


@mltutor.command()
@click.argument("name", metavar="ID")
@plain
def lesson(name: str, plain: bool) -> None:
    """Open a lesson."""
    from tutor.course.contents import find_lesson

    found = find_lesson(name)
    if plain or not _interactive():
        from tutor.console.plain import read_lesson

        with _store() as store:
            read_lesson(found, store)
    else:
        _launch(lambda tutor: tutor.open(OpenLesson(found)))


@mltutor.command()
@lab_options
def lab(**options: Any) -> None:
    """Open a lab at step 0."""
    from tutor.playback.session import Session

    session = Session(_recipe(**options))
    _launch(lambda tutor: tutor.open(OpenLab(session)))


@mltutor.command()
@lab_options
@click.option("--steps", type=click.IntRange(0), metavar="N", help="Stop after N steps, and print each one.")
@click.option("--plain", is_flag=True, help="Describe the charts in words.")
@as_json
def run(steps: int | None, as_json: bool, plain: bool, **options: Any) -> None:
    """Run a lab without the app: its working, last chart and result."""
    from tutor.console.run import run_as_json, run_as_text

    if as_json:
        run_as_json(_recipe(**options), steps)
    else:
        run_as_text(_recipe(**options), steps, plain)


@mltutor.command()
@click.argument("name", metavar="ID")
@seeded
@plain
@as_json
def quiz(name: str, seed: int | None, plain: bool, as_json: bool) -> None:
    """Take the quiz of a lesson, a chapter or one drill."""
    from tutor.quiz.picking import quiz_for

    title, questions = quiz_for(name, seed, {})
    if as_json:
        from tutor.console.output import print_json
        from tutor.console.worksheet import worksheet_entry

        print_json([worksheet_entry(question) for question in questions])
    elif plain or not _interactive():
        from tutor.console.plain import take_quiz

        with _store() as store:
            take_quiz(title, quiz_for(name, seed, store.items())[1], store)
    else:
        _launch(lambda tutor: tutor.open(OpenQuiz(name, seed)))


@mltutor.command()
@plain
def review(plain: bool) -> None:
    """Answer what is due for review."""
    if plain or not _interactive():
        from tutor.console.plain import review as review_plainly

        with _store() as store:
            review_plainly(store)
    else:
        _launch(lambda tutor: tutor.open(OpenReview()))


@mltutor.command()
@seeded
@click.option("--save", type=Path, metavar="FILE", help="Write the paper and its key as Markdown.")
@as_json
def exam(seed: int | None, save: Path | None, as_json: bool) -> None:
    """Sit a mock paper, or resume the one under way."""
    if not (save or as_json):
        _launch(lambda tutor: tutor.open(OpenPaper(seed)))
        return
    from random import randrange

    from tutor.console.output import print_json
    from tutor.console.worksheet import paper_entries
    from tutor.exam.paper import Paper
    from tutor.exam.printing import save_markdown

    paper = Paper.draw(randrange(10_000) if seed is None else seed)
    if save:
        save_markdown(paper, save)
    if as_json:
        print_json(paper_entries(paper))


@mltutor.command("list")
@as_json
def list_(as_json: bool) -> None:
    """List the course, with its ids."""
    from tutor.console.listing import list_course

    list_course(as_json)


@mltutor.group(cls=Commands, invoke_without_command=True)
@click.option("--plain", is_flag=True, help="Describe the charts in words.")
@as_json
@click.pass_context
def progress(context: click.Context, as_json: bool, plain: bool) -> None:
    """Show, export, import, restore or reset your progress."""
    if as_json and context.invoked_subcommand:
        raise InputError(f"--json shows progress, and does not go with '{context.invoked_subcommand}'.")
    if context.invoked_subcommand is None:
        from tutor.console.listing import show_progress

        with _store() as store:
            show_progress(store, as_json, plain or not sys.stdout.isatty())


@progress.command()
@click.argument("file", type=Path)
def export(file: Path) -> None:
    """Write all progress to a JSON file."""
    from tutor.progress.transfer import export_progress

    with _store() as store:
        print(f"Exported {export_progress(store, file):,} answers.")


@progress.command("import")
@click.argument("file", type=Path)
def import_(file: Path) -> None:
    """Add the progress in an exported file."""
    from tutor.progress.transfer import import_progress

    with _store() as store:
        print(f"Added {import_progress(store, file):,} answers.")


@progress.command()
@click.argument("name", required=False)
def restore(name: str | None) -> None:
    """Put back the newest backup, or the one named."""
    from tutor.progress.backups import restore as put_back

    backup, kept_aside = put_back(name=name)
    print(f"Restored {backup.stem}.")
    if kept_aside:
        print(f"The store that it replaced is kept beside it, as {kept_aside.name}.")


@progress.command()
@click.confirmation_option(prompt="Erase all progress? A backup is made first.")
def reset() -> None:
    """Start again from nothing."""
    from tutor.progress.transfer import reset as erase

    with _store() as store:
        erase(store)
    print("Progress is reset; 'mltutor progress restore' undoes that.")


@mltutor.command()
@click.argument("names", metavar="[LESSON]...", nargs=-1)
def check(names: tuple[str, ...]) -> None:
    """Validate the course, or some of its lessons."""
    from tutor.check.contents import unreadable
    from tutor.check.course import check as find_faults
    from tutor.course.contents import all_lessons, find_lesson

    if slips := unreadable():
        for slip in slips:
            _complain(str(slip))
        sys.exit(1)
    lessons = [find_lesson(name) for name in dict.fromkeys(names or all_lessons())]
    faults, odds = find_faults(lessons)
    for fault in faults:
        _complain(str(fault))
    print(
        f"Checked {len(lessons)} lessons: {len(faults) or 'no'} faults. The longest option is right "
        f"{odds.longest:.0%} of the time (chance: {odds.chance:.0%}); {odds.true_share:.0%} of statements are true."
    )
    sys.exit(bool(faults))


def _set_encodings() -> None:
    """Pipes and files hold UTF-8, since the code page that Windows gives them has no mathematics."""
    for stream, encoding, errors in (
        (sys.stdin, "utf-8-sig", "replace"),
        (sys.stdout, "utf-8", "namereplace"),
        (sys.stderr, "utf-8", "namereplace"),
    ):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors=errors)


def main() -> None:
    gc.disable()  # start-up makes many objects and no garbage
    # The matrices here are small, and starting a thread for each core costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _set_encodings()
    try:
        mltutor(standalone_mode=False)
    except click.ClickException as error:
        _complain(error.format_message())
        sys.exit(2)
    except InputError as error:
        _complain(str(error))
        sys.exit(1)
    except click.Abort:
        _complain("Stopped.")
        sys.exit(130)
    except Exception as error:
        if os.environ.get("MLTUTOR_DEBUG"):
            raise
        _complain(f"That went wrong, and your progress is safe: {error!r}; set MLTUTOR_DEBUG=1 to see where.")
        sys.exit(1)
