"""What the learner asked a lab to run: settings as text, a seed and perhaps a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lessons.errors import InputError, unknown
from lessons.kit.lab import Lab
from lessons.kit.params import Choice, Param, Role
from lessons.kit.presets import Preset, Versus
from lessons.kit.setup import Setup
from lessons.kit.usage import Usage
from tutor.course.modules import find_lab
from tutor.playback.quoting import command_line

MOST_SEED = 2**32 - 1


def _text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


class _Reported(Exception):
    """Stops a lab once it has read its file."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage


def _stop(usage: Usage) -> None:
    raise _Reported(usage)


@dataclass(frozen=True)
class Recipe:
    lab: type[Lab[Any]]
    settings: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0
    data: Path | None = None
    target: str | None = None
    features: tuple[str, ...] | None = None
    versus: Versus | None = None
    without: tuple[str, ...] = ()
    positive: str | None = None

    def param(self, name: str) -> Param[Any]:
        params = {param.name: param for param in self.lab.params}
        alike = [param for key, param in params.items() if key.lower() == name.strip().lower()]
        if name not in params and not alike:
            raise unknown("setting", name, params)
        return params.get(name) or alike[0]

    def named(self, *roles: Role) -> list[str]:
        """The lab's settings that have one of these roles."""
        return [param.name for param in self.lab.params if param.role in roles]

    def unset(self, names: Sequence[str]) -> "Recipe":
        return replace(
            self, settings={name: text for name, text in self.settings.items() if name not in names}
        )

    def set(self, settings: Mapping[str, object]) -> "Recipe":
        """This recipe with more settings. Each is checked."""
        changed = dict(self.settings)
        for name, value in settings.items():
            param = self.param(name)
            changed[param.name] = param.write(param.parse(_text(value)))
        return replace(self, settings=changed)

    def default(self, param: Param[Any]) -> str:
        return param.with_file if self.data and param.with_file is not None else param.write(param.default)

    def text(self, param: Param[Any]) -> str:
        return self.settings.get(param.name, self.default(param))

    def setup(self) -> Setup:
        if self.data and self.lab.file is None:
            raise InputError(f"The lab '{self.lab.id}' makes its own problem and takes no file.")
        kind = self.lab.file if self.data else None
        if (self.target or self.features or self.without) and not (
            kind == "table" or (kind and self.lab.also_tables)
        ):
            raise InputError(
                "--target, --features and --without choose columns of a table given with --data."
            )
        if self.positive is not None and kind not in ("table", "corpus"):
            raise InputError("--positive names a class of a table or a corpus given with --data.")
        values = {param.name: param.parse(self.text(param)) for param in self.lab.params}
        given = frozenset(self.settings)
        return Setup(
            values, self.seed, self.data, self.target, self.features, given, self.without, self.positive
        )

    def with_file(self, path: Path | None) -> "Recipe":
        """This recipe on another file, or on none, without the choices that belonged to the last problem."""
        kept = self.unset(self.named("drawn", "particular")).settings
        if path and self.data and path.resolve() == self.data.resolve():
            return replace(self, settings=kept)
        return Recipe(self.lab, kept if path else self.settings, self.seed, path, versus=self.versus)

    def usage(self) -> Usage | None:
        """What a run would use of the file, found without the cost of setting the run up."""
        try:
            self.lab(replace(self.setup(), report=_stop))
        except _Reported as reported:
            return reported.usage
        return None

    def preset(self, preset: Preset) -> "Recipe":
        return Recipe(self.lab, seed=preset.seed, versus=preset.versus).set(preset.settings)

    def rival(self) -> "Recipe | None":
        """The recipe that this one is compared with. It takes over every setting that both labs have."""
        if self.versus is None:
            return None
        lab = find_lab(self.versus.lab) if self.versus.lab else self.lab
        if lab is not self.lab and lab.id not in self.lab.rivals:
            rivals = f"; try {', '.join(self.lab.rivals)}" if self.lab.rivals else ""
            raise InputError(f"'{self.lab.id}' and '{lab.id}' do not run on the same problems{rivals}.")
        rival = replace(self, lab=lab, settings={}, versus=None)
        mine = {param.name: param for param in self.lab.params}
        for param in lab.params:
            if param.name not in mine or param.name in self.versus.settings:
                continue
            if param.name in self.settings or self.text(mine[param.name]) != rival.default(param):
                try:
                    rival = rival.set({param.name: self.text(mine[param.name])})
                except InputError:
                    # A number outside the rival's range is a matter of tuning; a choice may be the problem.
                    if isinstance(param, Choice):
                        raise
        return rival.set(self.versus.settings)

    def command(self) -> str:
        """The command line that opens this same run."""
        words = ["mltutor", "lab", self.lab.id]
        for param in self.lab.params:
            if param.name in self.settings:
                words += ["--set", f"{param.name}={self.text(param)}"]
        words += ["--seed", str(self.seed)]
        for option, value in (
            ("--data", self.data),
            ("--target", self.target),
            ("--features", self.features),
            ("--without", self.without),
            ("--positive", self.positive),
        ):
            if value:
                words += [option, _text(value)]
        if self.versus:
            words += ["--versus", self.versus.lab] if self.versus.lab else []
            for name, setting in self.versus.settings.items():
                words += ["--versus", f"{name}={_text(setting)}"]
        return command_line(words)


def read_settings(words: Iterable[str]) -> dict[str, str]:
    """Settings written NAME=VALUE."""
    settings = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals:
            raise InputError(f"Write a setting as NAME=VALUE, not '{word[:40]}'.")
        settings[name.strip()] = value
    return settings


def read_versus(words: Sequence[str]) -> Versus | None:
    """What to compare with: a lab's id, settings, or both."""
    labs = [word for word in words if "=" not in word]
    if len(labs) > 1:
        raise InputError("A comparison takes one other lab.")
    return Versus(read_settings(word for word in words if "=" in word), *labs) if words else None
