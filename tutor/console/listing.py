"""`mltutor list` and `mltutor progress`."""

from tutor.console.output import columns, print_json, print_lines
from tutor.course.contents import all_lessons, chapters
from tutor.progress.store import Store


def list_course(as_json: bool) -> None:
    if as_json:
        from tutor.course.written import bank_of

        lessons = all_lessons().values()
        print_json([{**lesson._asdict(), "questions": len(bank_of(lesson).questions)} for lesson in lessons])
        return
    for chapter in chapters():
        print(f"{chapter.number} {chapter.title} ({chapter.id})")
        for lesson in chapter.lessons:
            print(f"  {lesson.section:<5}{lesson.title} ({lesson.id})")
            for kind, names in (("labs", lesson.labs), ("drills", lesson.drills)):
                if names:
                    print(f"         {kind}: {', '.join(names)}")
        print()


def show_progress(store: Store, as_json: bool, plain: bool) -> None:
    from tutor.quiz.items import current_summary

    summary = current_summary(store)
    if as_json:
        lessons = {
            name: each._asdict() for name, each in summary.lessons.items() if each.attempts or each.due
        }
        print_json(
            {"attempts": summary.attempts, "correct": summary.correct, "due": summary.due, "lessons": lessons}
        )
    else:
        from tutor.render.palette import DARK
        from tutor.render.progress import progress_lines

        print_lines(progress_lines(summary, columns(), DARK, plain), colour=True)
