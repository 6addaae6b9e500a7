"""The learner's progress as charts: mastery, the week ahead, weak lessons and repeated mistakes."""

from lessons.kit.charts import Chart, Listing, Plot, Tally
from lessons.kit.marks import Axis, Bars, Label, Mark
from tutor.course.contents import all_lessons, chapters
from tutor.progress.summary import LessonProgress, Summary
from tutor.render.charts.chart import draw_chart
from tutor.render.charts.summary import describe
from tutor.render.lines import Line, beside
from tutor.render.palette import Palette
from tutor.render.wrap import sentence

MOST_LISTED = 6


def weakest(summary: Summary) -> list[str]:
    """The lessons with the lowest share of right answers."""
    tried = {name: each for name, each in summary.lessons.items() if name in all_lessons() and each.attempts}
    missed = [name for name, each in tried.items() if each.correct < each.attempts]
    return sorted(missed, key=lambda name: tried[name].correct / tried[name].attempts)[:MOST_LISTED]


def _charts(summary: Summary) -> list[Chart]:
    def mastery(names: list[str]) -> int:
        return round(
            100 * sum(summary.lessons.get(n, LessonProgress()).mastery for n in names) / max(len(names), 1)
        )

    names = [f"{chapter.number:>2} {chapter.title}" for chapter in chapters()]
    shares = [mastery([lesson.id for lesson in chapter.lessons]) for chapter in chapters()]
    days, counts = [f"{day:%a}"[:2] for day, _ in summary.week], [count for _, count in summary.week]
    top = max(*counts, 4) * 1.25
    bars: list[Mark] = [Bars(range(len(days)), counts)]
    bars += [Label(day, count + top / 8, str(count)) for day, count in enumerate(counts) if count]
    weak = [
        [
            f"{rank} {all_lessons()[name].title}",
            f"{summary.lessons[name].correct}/{summary.lessons[name].attempts}",
        ]
        for rank, name in enumerate(weakest(summary), 1)
    ]
    slips = [[f"You {name}", f"{times}×"] for name, _, times in summary.mistakes[:MOST_LISTED]]
    return [
        Tally("Mastery by chapter, %", names, shares, 100, colours=["good"] * len(names)),
        Plot("The week ahead", Axis.of("day", days), Axis("reviews", 0, top, whole=True), bars),
        Listing("Weakest lessons", [], weak or [["None so far"]]),
        Listing("Repeated mistakes", [], slips or [["None so far"]]),
    ]


def progress_lines(summary: Summary, width: int, palette: Palette, flat: bool = False) -> list[Line]:
    text = f"{summary.correct:,} of {summary.attempts:,} answers right; {summary.due:,} due for review today."
    if summary.essay_points[1]:
        text += " Essays, self-marked: {} of {} points.".format(*summary.essay_points)
    charts, lines = _charts(summary), sentence(text, width, palette)
    if flat:
        charts[1] = Listing(
            "Reviews in the week ahead", [], [[f"{d:%a %d %b}", str(n)] for d, n in summary.week]
        )
        words = [line.removeprefix("Chart: ") for chart in charts for line in ["", *describe(chart)]]
        return lines + sentence("\n".join(words), width, palette)
    listed = 2 + max(len(chart.rows) for chart in charts if isinstance(chart, Listing))
    for pair, height, left in (
        (charts[:2], len(chapters()) + 2, width * 5 // 8),
        (charts[2:], listed, width // 2),
    ):
        lines += beside(
            *(draw_chart(c, size, height, palette).lines for c, size in zip(pair, (left, width - left)))
        )
    return lines
