"""A .bib file and a vault to which co-authors and other machines write too."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from tests.pdfs import article
from tests.samples import paper

KEY = "wang2024efficient"
BIB, NOTE = Path("refs.bib"), Path(f"notes/{KEY}.md")
ROWING, SAILING = (
    paper(f"{name}0001", f"Efficient Training of {name}", "", ["Li Wang"], venue="ICLR 2024 Poster")
    for name in ("Rowers", "Sailor")
)


def titles():
    """By key, as BibTeX would find them."""
    found = re.findall(r"@\w+\{([^,]+),\s+title = \{+([^}]*)", BIB.read_text())
    assert len(dict(found)) == len(found) == BIB.read_text().count("@")
    return dict(found)


def key_from(run, name):
    return run("cite", name, "--style", "latex").stdout.strip()[len("\\cite{") : -1]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture
def authors(machine, tmp_path):
    return machine(tmp_path / "ann"), machine(tmp_path / "bob")


@pytest.fixture
def keep(write):
    def keep(run, *papers):
        return run("import", write("kept.json", papers), "--bookmark")

    return keep


@pytest.mark.parametrize("order", ["link first", "link last", "cite first"])
def test_two_papers_with_one_key_both_get_entries(authors, keep, order):
    ann, bob = authors
    for run in authors if order == "link first" else ():
        run("bib", BIB)
    keep(ann, ROWING)
    ann("bib", BIB)
    keep(bob, SAILING)
    if order == "cite first":
        assert key_from(bob, "Sailor0001") == KEY
    said = bob("bib", BIB).stderr
    other = key_from(bob, "Sailor0001")
    assert titles() == {KEY: ROWING["title"], other: SAILING["title"]}
    assert (f"is now {other}" in said) == (order == "cite first")
    assert key_from(ann, "Rowers0001") == KEY


def test_a_key_that_names_another_paper_in_the_file_is_in_nothing_that_goes_out(authors, keep):
    ann, bob = authors
    keep(ann, ROWING)
    keep(bob, SAILING)
    bob("cite", KEY)
    for run in authors:
        run("bib", BIB)
    cited = bob("cite", KEY)
    assert "is another paper" in cited.stderr
    exports = [bob("export", "--format", name) for name in ("bibtex", "csv", "json", "ris")]
    assert not any(re.search(rf"{KEY}\b", result.stdout) for result in (cited, *exports))


def test_paired_devices_that_gave_one_key_to_two_papers_share_a_file(laptop, desk, apart, write):
    apart(
        (laptop, "import", write("a.json", [ROWING]), "--bookmark"),
        (desk, "import", write("b.json", [SAILING]), "--bookmark"),
        (laptop, "bib", BIB),
        (desk, "cite", KEY),
    )
    desk("bib", BIB)
    assert titles()[KEY] == ROWING["title"] and len(set(titles().values())) == 2
    for run in (laptop, desk, laptop):
        assert titles()[key_from(run, "Rowers0001")] == ROWING["title"]
        assert titles()[key_from(run, "Sailor0001")] == SAILING["title"]


def test_a_merge_in_git_that_gives_one_key_twice_is_mended(authors, keep):
    texts = []
    for run, kept in zip(authors, (ROWING, SAILING), strict=True):
        BIB.write_text("")
        keep(run, kept)
        run("bib", BIB)
        texts.append(BIB.read_text())
    BIB.write_text("\n".join(texts))
    assert "is another paper" in authors[1]("cite", "Sailor0001").stderr
    assert titles()[KEY] == ROWING["title"] and len(titles()) == 2


def test_a_co_author_does_not_revert_a_correction(authors, keep, correct):
    ann, bob = authors
    for run in authors:
        keep(run, ROWING)
    ann("bib", BIB)
    correct(ann, KEY, "Li Wang", "Lina Wang")
    corrected = BIB.read_text()
    bob("bib", BIB, "--prune")
    keep(bob, ROWING | {"rating": 7})
    assert "your correction is not in it" in correct(bob, KEY, "Li Wang", "Leo Wang").stderr
    assert BIB.read_text() == corrected and "Lina Wang" in corrected


@pytest.mark.parametrize("way", ["pairing", "a backup"])
def test_the_users_next_machine_goes_on_updating_both(authors, keep, correct, way):
    old, new = authors
    keep(old, ROWING)
    old("note", KEY, "First.")
    for run, step in ((old, ("backup", "b.json")), (new, ("restore", "b.json"))):
        step = ("pair", "shared") if way == "pairing" else step
        if run is new:
            run(*step)
        run("bib", BIB)
        run("vault", "notes")
        run(*step)
    correct(new, KEY, "Li Wang", "Lina Wang")
    new("note", KEY, "Second.")
    assert "Lina Wang" in BIB.read_text() and "Lina Wang" in NOTE.read_text()
    assert "Second." in NOTE.read_text() and "First." not in NOTE.read_text()


def test_a_key_that_is_renamed_in_the_file_is_the_one_that_is_cited(shell, keep):
    keep(shell, ROWING)
    shell("bib", BIB)
    edit(BIB, f"{{{KEY},", "{rowing,")
    assert key_from(shell, "Rowers0001") == "rowing"
    keep(shell, SAILING)
    assert titles() == {"rowing": ROWING["title"], key_from(shell, "Sailor0001"): SAILING["title"]}


def test_a_paper_imported_under_the_users_own_key_has_an_entry_under_each(shell, keep, write):
    keep(shell, ROWING)
    shell("bib", BIB)
    mine = (
        f"@inproceedings{{mine, title = {{{ROWING['title']}}}, author = {{Li Wang}}, year = 2024}}"
    )
    shell("import", write("mine.bib", mine))
    assert titles() == {KEY: ROWING["title"], "mine": ROWING["title"]}
    assert ROWING["url"] in BIB.read_text().partition("{mine,")[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("paper/main.tex", f"\\cite{{{KEY}}} \\bibliography{{bib/refs}}"),
        ("paper/tex/main.tex", f"\\autocite[2]{{a,{KEY}}} \\addbibresource{{../bib/refs.bib}}"),
        ("paper/main.md", f"---\nbibliography: bib/refs.bib\n---\nAs @{KEY} shows."),
        ("paper/parts/one/intro.tex", f"\\citet{{{KEY}}}"),
    ],
)
def test_pruning_keeps_what_a_manuscript_in_another_folder_cites(shell, keep, name, text):
    for folder in ("paper/bib", Path(name).parent):
        Path(folder).mkdir(parents=True, exist_ok=True)
    Path("paper/main.tex").write_text("\\bibliography{bib/refs}" if "intro" in name else "")
    Path(name).write_text(text)
    keep(shell, ROWING, SAILING)
    shell("bib", "paper/bib/refs.bib")
    said = shell("bib", "paper/bib/refs.bib", "tag:none", "--prune").stderr
    assert "1 removed" in said and f"{KEY} stays" in said


def properties(path=NOTE):
    return yaml.safe_load(path.read_text().split("---\n")[1])


def test_a_fresh_home_erases_nothing_in_a_vault(authors, keep):
    ann, bob = authors
    for run in authors:
        keep(run, ROWING)
    ann("note", KEY, "Ann's thought.")
    ann("tag", "add", "boats", KEY)
    ann("vault", "notes")
    before = NOTE.read_text()
    bob("vault", "notes")
    assert NOTE.read_text() == before
    bob("note", KEY, "Bob's thought.")
    bob("tag", "add", "boats oars", KEY)
    assert "Ann's thought." in NOTE.read_text() and "Bob's thought." in NOTE.read_text()
    ann("note", KEY, "")
    ann("tag", "remove", "boats", KEY)
    assert "Ann's" not in NOTE.read_text() and "Bob's thought." in NOTE.read_text()
    assert properties()["tags"] == ["boats", "oars"] and [*NOTE.parent.iterdir()] == [NOTE]


def test_a_home_that_was_filled_from_an_export_does_not_double_the_notes(authors, keep):
    old, new = authors
    keep(old, ROWING)
    old("note", KEY, "A thought.")
    old("export", "-o", "all.json")
    new("import", "all.json")
    for run in authors:
        run("vault", "notes")
    assert NOTE.read_text().count("A thought.") == 1


def test_a_paired_device_without_the_pdf_keeps_the_links_to_what_it_cites(laptop, desk, write):
    cited = ["Li Wang. Counting otters in kelp. In ICLR, 2026."]
    laptop("attach", "Kelp000001", write("kelp.pdf", article("Kelp Forests", references=cited)))
    laptop("bookmark", "add", "Kelp000001", "Kelp000002")
    for run in (laptop, desk):
        run("vault", "notes")
    desk("note", "Kelp000001", "From the desk.")
    text = Path("notes/muller2026kelp.md").read_text()
    assert "From the desk.\n\n## Cites\n\n- [[wang2026counting]]" in text
    laptop("pair")
    assert Path("notes/muller2026kelp.md").read_text().count("## ") == 2


def test_a_note_outlasts_the_import_that_gave_its_paper_a_doi(shell, keep):
    bare = {name: ROWING[name] for name in ("title", "authors", "venue")}
    keep(shell, bare)
    keep(shell, bare | {"doi": "10.1000/rowers"})
    shell("vault", "notes")
    edit(NOTE, ROWING["title"], "The rowing one")
    shell("imports", "--undo", "last")
    shell("note", KEY, "Still here.")
    assert "Still here." in NOTE.read_text() and [*NOTE.parent.iterdir()] == [NOTE]


@pytest.mark.parametrize(
    ("note", "written"),
    [
        ("If $x<y$ and $z>0$, or $a<b \\le c$.", None),
        ("$$\n0<x\n$$", None),
        ("Use `List<int>`, or\n```\n<div>\n```", None),
        ("<b>Bold</b> and $<img src=a>$", "\\<b>Bold\\</b> and $< img src=a>$"),
        ("`<!-- paperreader end a -->`", "`<!--  paperreader end a -->`"),
    ],
)
def test_a_notes_maths_and_code_are_as_typed_and_its_html_does_not_run(shell, keep, note, written):
    keep(shell, ROWING)
    shell("note", KEY, note)
    shell("vault", "notes")
    assert f"## Note\n\n{written or note}\n\n<!-- paperreader end" in NOTE.read_text()


def test_tags_keep_to_obsidians_rules(shell, keep):
    keep(shell, ROWING)
    shell("tag", "add", "2026 c++ v1.2 to/read 论文 r&d", KEY)
    shell("vault", "notes")
    assert properties()["tags"] == ["_2026", "cplusplus", "v1-2", "to/read", "论文", "r-and-d"]


def test_a_paper_that_no_longer_matches_gets_no_more_notes(shell, keep):
    keep(shell, ROWING)
    shell("tag", "add", "group", KEY)
    shell("vault", "notes", "tag:group")
    shell("tag", "remove", "group", KEY)
    shell("note", KEY, "Not for the group.")
    shell("tag", "add", "rivals", KEY)
    assert "Not for" not in NOTE.read_text() and not properties()["tags"]
    shell("tag", "add", "group", KEY)
    assert "Not for the group." in NOTE.read_text()


def test_a_second_folder_in_one_obsidian_vault_gets_its_own_notes(shell, keep):
    Path(".obsidian").mkdir()
    keep(shell, ROWING)
    shell("tag", "add", "thesis", KEY)
    shell("vault", "notes")
    assert "1 note added" in shell("vault", "thesis", "tag:thesis").stderr
    shell("note", KEY, "In both.")
    assert all("In both." in path.read_text() for path in (NOTE, Path("thesis", NOTE.name)))
    shell("vault", "thesis", "--stop")
    shutil.rmtree("thesis")
    shell("vault", "notes", "--stop")
    assert "1 followed elsewhere" in shell("vault", "later").stderr


@pytest.mark.parametrize("kind", ["book_section", "Journal-Article", "online"])
def test_an_entry_of_any_type_holds_its_key(shell, keep, kind):
    BIB.write_text(f"@{kind}{{{KEY},\n title = {{On Mud}}}}\n")
    keep(shell, ROWING)
    shell("bib", BIB)
    assert BIB.read_text().count(f"{{{KEY},") == 1 and ROWING["title"] in BIB.read_text()
