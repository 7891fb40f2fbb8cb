"""Nothing private is in what is made for other people. Every writer in the tables is tried."""

import json
import re
import stat
import sys
from pathlib import Path

import pytest

from paperreader import Library
from paperreader.cite.styles import FORMATS, STYLES
from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper
from paperreader.domain.privacy import private_fields
from paperreader.library.agenda_files import AGENDA_FORMATS
from tests.pdfs import kelp_paper
from tests.programmes import IDS, SCHEDULED
from tests.servers import site_files

# These take the library to another program. Any other writer, also a new one, is for other people.
MOVE_A_LIBRARY = ("json", "csv", "ris", "csl-json", "markdown")
# Each marker is "zq", a letter for its kind, and the place where it was planted.
MARKER = re.compile(r"(?i)zq[a-z0-9]+")
FILES = {
    "a.bib": r"""@article{bib, title = {On Oars}, author = {Eva Ruiz}, year = 2020,
        annote = {zqnannote}, annotation = {zqxannotation}, comment = {zqxcomment},
        comment-eva = {zqxjabref}, review = {zqxreview}, notes = {zqxnotes}, groups = {zqxgroups},
        mendeley-tags = {zqxmendeley}, file = {:/home/zqpfile/a.pdf:PDF}, pdf = {zqppdf/a.pdf},
        local-url = {file:///zqplocal/a.pdf}, bdsk-url-1 = {file:///zqpbdsk/a.pdf},
        scan = {C:\Users\zqpscan\a.tif}}""",
    "a.ris": "TY  - JOUR\nTI  - On Sails\nN1  - zqnris\nRN  - zqnresearch\nKW  - zqtris\n"
    "LB  - zqtris\nLB  - zqxlabel\nU1  - zqxcustom\nAV  - zqxshelf\nL1  - /home/zqpone/a.pdf\n"
    "L2  - /home/zqptwo/a.html\nL4  - internal-pdf://zqpfour/a.pdf\n"
    "UR  - file:///home/zqpurl/a.pdf\nER  - \n",
    "a.enw": "%0 Journal Article\n%T On Masts\n%Z zqnendnote\n%< zqnendresearch\n"
    "%> file:///zqpendnote/a.pdf\n%1 zqxendcustom\n",
    "refworks.txt": "RT Journal Article\nA1 Vik, Ida\nT1 On Keels\nNO zqnrefworks\nU1 zqxuser\n",
    "csl.json": [
        {"id": "csl", "type": "book", "title": "On Ropes", "annote": "zqncsl"}
        | {"keyword": "boats, zqtcsl", "custom": {"tags": ["zqtcsl"], "shelf": "zqxcsl"}}
        | {"file": "/home/zqpcsl/a.pdf"}
    ],
    "zotero.csv": "Key,Item Type,Title,Notes,File Attachments\n"
    "AB12,book,On Nets,<p>zqnzotero</p>,/home/zqpzotero/a.pdf\n",
    "ours.csv": "title,bookmarked,tags,note\nOn Hulls,true,zqtcsv,zqncsv\n",
    "ours.json": [
        {"title": "On Decks", "bookmarked": True, "tags": ["zqtjson"], "note": "zqnjson"}
        | {"highlights": [{"text": "zqhjson", "page": 2, "comment": "zqhjsoncomment"}]}
        | {"others": [{"name": "zqcjson", "bookmarked": True, "note": "zqcjsonnote"}]}
    ],
}


def markers(text, kinds="nthcpx"):
    return {marker.lower() for marker in MARKER.findall(str(text)) if marker[2].lower() in kinds}


@pytest.fixture
def planted(shell, write, server, correct):
    """Returns the ids of papers that have a marker in each private field, from every source."""
    shell("import", *(write(name, content) for name, content in FILES.items()), "--bookmark")
    server.routes |= site_files(SCHEDULED)
    shell("sync")
    shell("bookmark", "add", *IDS)
    for id in IDS:
        shell("note", id, "zqnown")
    shell("tag", "add", "zqtown", *IDS)
    Path("zqpown").mkdir()
    shell("attach", IDS[0], write("zqpown/kelp.pdf", kelp_paper()))
    shell("highlight", "add", IDS[0], "Drones never tire", "--comment", "zqhown")
    theirs = [SCHEDULED[0] | {"bookmarked": True, "note": "zqcnote"}]
    shell("import", write("theirs.json", theirs), "--from", "zqcname")
    correct(shell, IDS[1], "  year =", "  comment = {zqxretyped},\n  year =")
    return [paper["id"] for paper in json.loads(shell("bookmark", "list", "--json").stdout)]


def test_each_private_field_has_a_marker(planted, library):
    papers = list(map(library.get, planted))
    assert len(papers) == len(FILES) + len(IDS)
    for name in private_fields(Marks):
        assert any(markers(getattr(paper.marks, name)) for paper in papers), name
    for name in private_fields(Paper):
        assert any(markers(getattr(paper, name)) for paper in papers), name


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_nothing_that_is_made_for_others_has_one(planted, shell, library):
    workspace = library._workspace
    made = {f"cite {name}": shell("cite", *planted, "--style", name).stdout for name in STYLES}
    for name in FORMATS:
        options = ["--no-notes"] if name in MOVE_A_LIBRARY else []
        made[f"export {name}"] = shell("export", "--format", name, *options).stdout
    for suffix in AGENDA_FORMATS:
        shell("agenda", f"--{suffix[1:]}", f"agenda{suffix}")
        made[suffix] = Path(f"agenda{suffix}").read_text().replace("\n ", "")
    shell("bib", "linked.bib")
    made["linked"] = Path("linked.bib").read_text()
    citations, row = workspace.writing.citations, workspace.views.find(IDS[0])
    for name in STYLES:
        highlight = workspace.views.paper(IDS[0]).highlights[0]
        made[f"quote {name}"] = citations.quote(row, highlight, name).text
        made[f"preview {name}"] = citations.preview([row], name).text
    assert all(made.values())
    assert {name: markers(text) for name, text in made.items() if markers(text)} == {}


def test_what_moves_a_library_has_all_marks_and_only_ris_has_paths(planted, shell):
    marks = markers(FILES, "nthc") | {"zqnown", "zqtown", "zqhown", "zqcname", "zqcnote"}
    for name in MOVE_A_LIBRARY:
        text = shell("export", "--format", name).stdout
        assert markers(text, "nthc") == marks, name
        assert bool(markers(text, "p")) == (name == "ris"), name
    shell("pair", "shared")
    shell("vault", "notes")
    for folder in ("shared", "notes"):
        text = [path.read_text() for path in Path(folder).rglob("*.*")]
        assert markers(text, "nth") == markers(marks, "nth") and not markers(text, "p"), folder


@pytest.mark.parametrize("name", ["json", "csv", "ris", "csl-json"])
def test_highlights_and_colleagues_come_back_from_an_export(planted, shell, machine, name):
    before = json.loads(shell("show", IDS[0], "--json").stdout)
    shell("export", "--format", name, "-o", path := f"out{FORMATS[name].suffix}")
    (other := machine(Path("other").absolute()))("import", path)
    names = ("note", "tags", "highlights", "others")
    assert [other.show(IDS[0])[name] for name in names] == [before[name] for name in names]


@pytest.mark.parametrize(
    "command",
    [
        ("export", "venue:iclr", "is:bookmarked", "--force", "-o", "a.html"),
        ("export", "venue:iclr", "is:bookmarked", "--force", "--format", "brief", "-o", "a.md"),
        ("export", "venue:iclr", "is:bookmarked", "--force", "-o", "b.bib"),
        ("agenda", "venue:iclr", "is:bookmarked", "--ics", "a.ics"),
        ("agenda", "venue:iclr", "is:bookmarked", "--html", "a.html"),
    ],
)
def test_what_is_left_out_is_counted_and_can_be_put_in(planted, shell, command):
    said = shell(*command).stderr
    assert f"Left out, as private: {len(IDS)} notes" in said and "--notes" in said
    assert "private" not in shell(*command, "--notes").stderr
    text = Path(command[-1]).read_text().replace("\n ", "")
    assert "zqnown" in text and not markers(text, "p")


def test_a_deleted_note_or_tag_is_in_no_export(planted, shell):
    for id in planted:
        shell("note", id, "")
    shell("tag", "remove", " ".join(markers(FILES, "t")), *planted)
    for name in FORMATS:
        assert markers(shell("export", "--format", name, "--notes").stdout, "nt") <= {"zqtown"}, (
            name
        )


@pytest.mark.skipif(sys.platform == "win32", reason="needs the modes of files")
def test_only_its_owner_can_read_a_library_or_a_backup(shell, home):
    def open_to_others():
        paths = [home, *home.glob("library.sqlite*"), *home.rglob("backups/*"), home / "cache"]
        return [
            path for path in (*paths, Path("b.json")) if stat.S_IMODE(path.stat().st_mode) & 0o77
        ]

    shell("bookmark", "add", "liu2026robust")
    shell("backup", "b.json")
    assert open_to_others() == [] and any(home.rglob("backups/*"))
    for path in (home, *home.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    with Library.open(home):
        assert open_to_others() == []


def test_pairing_names_the_devices_of_a_folder_before_it_sends_anything(
    laptop, machine, shared, tmp_path, monkeypatch
):
    device = laptop("pair").stdout.splitlines()[1].split()[0]
    (stranger := machine(tmp_path / "stranger"))("note", "liu2026robust", "zqnown")
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    assert device in stranger("pair", shared, input="n\n", code=1).stderr
    assert len(list(shared.iterdir())) == 1
    assert device in stranger("pair", shared, input="y\n").stderr
    assert len(list(shared.iterdir())) == 2


@pytest.mark.parametrize("command", [("backup",), ("export", "-o"), ("agenda", "--html")])
def test_not_even_force_writes_over_a_precious_file(stocked, shell, write, command):
    shell("bookmark", "add", "Kelp000001")
    shell("bib", "refs.bib")
    shell("vault", "notes")
    Path("link").symlink_to(stocked / "library.sqlite")
    own = write("main.tex", "As we show."), write("kelp.pdf", kelp_paper())
    own += write("cites.md", "Kelp [see @a2020, p. 3]."), write("followed.md", "As @a2020 says.")
    shell("bib", "other.bib", "--draft", "followed.md")
    for path in (*own, *map(Path, ("link", "refs.bib", "notes/muller2026kelp.md"))):
        before = path.read_bytes()
        assert "was left as it is" in shell(*command, path, "--force", code=1).stderr
        assert path.read_bytes() == before
    for name in ("library.sqlite", "library.sqlite-wal", "config.toml"):
        shell(*command, stocked / name, "--force", code=1)
    assert "Kelp000001" in shell("bookmark", "list").stdout


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "ris"])
def test_a_path_in_an_ordinary_field_is_private_too(shell, write, name):
    fields = (
        "howpublished = {/home/ada/zqsecret.pdf}",
        r"howpublished = {\url{file:///home/ada/zqsecret.pdf}}",
        "journal = {/srv/zqsecret/a}",
        "note = {see ~/zqsecret/a.pdf}, publisher = {Heron Press}, url = {https://a.org/home/ada/}",
    )
    entries = (
        f"@article{{own{number}, title = {{Ponds {number}}}, author = {{Ada Okoro}}, {field}}}\n"
        for number, field in enumerate(fields)
    )
    shell("import", write("own.bib", "".join(entries)))
    exported = shell("export", "is:new", "--format", name).stdout
    assert "zqsecret" not in exported and ("Ponds 3" in exported or "own3" in exported)
    assert "a.org/home/ada" in shell("cite", "own3").stdout


def test_an_export_that_carries_notes_by_default_says_so(stocked, shell):
    shell("note", "Kelp000001", "Weak.")
    command = "export", "has:note", "--format", "markdown"
    assert "It has your 1 note. --no-notes leaves that out." in shell(*command).stderr
    assert shell(*command, "--notes").stderr == ""
