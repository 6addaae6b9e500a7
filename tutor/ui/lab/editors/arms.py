"""Sets the means of a bandit's arms."""

from lessons.kit.charts import Plot
from lessons.kit.editing import EditArms
from lessons.kit.marks import Axis, Bars, Label, Mark
from lessons.kit.working import num
from tutor.playback.session import Session
from tutor.render.charts.area import Area
from tutor.ui.common.page import Key
from tutor.ui.lab.editors.base import Editor

NOTCHES = 20


class ArmsEditor(Editor[list[float]]):
    setting = EditArms.setting

    def __init__(self, session: Session, problem: EditArms) -> None:
        super().__init__(session, list(problem.means))
        self.low, self.high, self._arm = problem.low, problem.high, 0

    @property
    def arm(self) -> int:
        return min(self._arm, len(self.draft) - 1)

    def chart(self) -> Plot:
        means, room = self.draft, (self.high - self.low) * 0.1
        marks: list[Mark] = [
            Bars(range(len(means)), means),
            Bars([self.arm], [means[self.arm]], "", "warning"),
        ]
        for arm, mean in enumerate(means):
            marks.append(Label(arm, max(mean, 0) + room, f"▸{num(mean)}◂" if arm == self.arm else num(mean)))
        names = [str(arm + 1) for arm in range(len(means))]
        return Plot("The arms", Axis.of("arm", names), Axis("mean", self.low, self.high + room), marks)

    def written(self) -> str:
        return ",".join(f"{mean:.6g}" for mean in self.draft)

    def status(self) -> str:
        return "← → choose an arm, and ↑ ↓ or a click sets its mean."

    def _set(self, mean: float) -> None:
        means = list(self.draft)
        means[self.arm] = round(min(max(mean, self.low), self.high), 6)
        self.change(means)

    def move(self, across: int, down: int) -> None:
        self._arm = (self.arm + across) % len(self.draft)
        if down:
            self._set(self.draft[self.arm] - down * (self.high - self.low) / NOTCHES)

    def _add(self) -> None:
        self._arm = len(self.draft)
        self.change([*self.draft, (self.low + self.high) / 2])

    def _remove(self) -> None:
        if len(self.draft) > 2:
            self.change(self.draft[: self.arm] + self.draft[self.arm + 1 :])

    def own_keys(self) -> list[Key]:
        return [Key("a space", "a", self._add, "add an arm"), Key("x delete", "x", self._remove, "remove it")]

    def clicked(self, x: int, y: int, button: int) -> None:
        if isinstance(self.place, Area) and (point := self.place.point_at(x, y)):
            arm, mean = round(point[0]), point[1]
            notch = (self.high - self.low) / NOTCHES
            if 0 <= arm < len(self.draft):
                self._arm = arm
                self._set(round(mean / notch) * notch)
