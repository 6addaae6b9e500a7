"""Small files that every lab is tried on."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.check.trials import LabType, rows

AWKWARD = {
    "table": [
        "id,[/]sky,$x,t\n" + rows(12, lambda i: f"{i},{['[b]sun', 'a=b', '<=3'][i % 3]},{i * i % 7},{i % 2}"),
        "a[/],b\x1b[31m $x,t\n" + rows(24, lambda i: f"{i % 7 + 3 * (i % 2)},{i * i % 5 - i % 2},{i % 2}"),
        "x,t\n" + rows(24, lambda i: f"{i / 4},{i * i % 11 + i}"),
        "x,t\n" + rows(12, lambda i: f"{i},{'yes' if i > 5 else 'no'}"),
        "a,b,c,t\n" + rows(20, lambda i: f"7,{1e6 + i},{i % 3},{i // 10}"),
        "a,b,t\n" + rows(8, lambda i: f"{i},{2 * i},1"),
        "a,b,t\n" + rows(6, lambda i: f"1,1,{i % 2}"),
        "x,t\n1,2",
    ],
    "corpus": [
        "label,text\n"
        + rows(30, lambda i: f"{['ham', '[/]spam'][i % 2]},{['see you', 'win $ [/]'][i % 2]} w{i % 5}"),
        "label,text\nham,hello\nham,there",
        "label,text\nham,hello\nspam,!!!",
    ],
    "mdp": [
        "state,action,next_state,probability,reward\n[/]a,go,b,0.5,1\n[/]a,go,[/]a,0.5,0\nb,$x,end,1,2\nb,go,[/]a,1,-1",
        "state,action,next_state,probability,reward\na,stay,a,1,0",
    ],
    "episodes": [
        "episode,state,action,reward\n1,[/]A,l,0\n1,B,r,1\n2,B,l,1\n2,[/]A,r,2\n2,B,l,",
        "episode,state,reward\n1,A,1\n1,A,1",
        "episode,state,action,reward\n1,A,l,",
    ],
    "pulls": ["arm,reward\n[/]a,1\nb,0\nb,1", "arm,reward\na,1", "arm,reward\na,-3\nb,1000000.5"],
}


# Each is rich enough for every setting that applies to a file to change something.
RICH = {
    "table": [
        "a,b,t\n" + rows(40, lambda i: f"{i % 7 + 2 * (i % 2)},{i * i % 11 - i % 2},{i % 2}"),
        "x,t\n" + rows(24, lambda i: f"{i / 4},{i * i % 11 + i}"),
    ],
    "corpus": [
        "label,text\n"
        + rows(
            60,
            lambda i: (
                f"{['ham', 'spam'][i % 2]},{['see you soon', 'mortgage prize'][i % 2]} now now w{i % 5}"
            ),
        )
    ],
    "mdp": [
        "state,action,next_state,probability,reward\n"
        + rows(6, lambda i: f"s{i},stay,s{i},1,0.1\ns{i},go,s{(i + 1) % 6},0.8,{i}\ns{i},go,end,0.2,0")
    ],
    "episodes": [
        "episode,state,action,reward\n0,C,l,1\n"
        + rows(24, lambda i: f"{i // 6},{'AB'[i * i % 5 % 2]},{'lr'[i % 7 % 2]},{i % 4}")
    ],
    "pulls": [
        "arm,reward\n" + rows(11, lambda i: f"{'ab'[i % 3 % 2]},{i % 5 / 4}"),
        "arm,reward\n" + rows(12, lambda i: f"{'ab'[i % 3 % 2]},{i % 5 % 2}"),
    ],
}
CATEGORIES = "sky,wind,heat,play\n" + rows(
    12, lambda i: f"{['fog', 'sun'][i % 2]},{['calm', 'gale'][i % 3 % 2]},{i % 5},{i % 4 // 2}"
)


def files_for(lab: LabType, texts: Mapping[str, Sequence[str]]) -> Iterator[Path]:
    """Those that are of the lab's kind, each on disk while it is in use."""
    tables = [*texts["table"], CATEGORIES] if lab.also_tables else []
    with TemporaryDirectory() as folder:
        for index, text in enumerate([*texts.get(lab.file or "", []), *tables]):
            path = Path(folder, f"sample-{index + 1}.csv")
            path.write_text(text, "utf-8")
            yield path
