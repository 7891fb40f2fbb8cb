"""A Zotero library comes in whole, from its folder or from Better BibTeX's JSON."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.pdfs import article, kelp_paper, one_page_pdf, slides
from tests.zotero import Zotero

KELP = "Kelp Forests as Graph Benchmarks"
MIRA, JO = ("author", "Mira", "Müller"), ("author", "Jo", "van der Berg")


@pytest.fixture
def zotero(tmp_path):
    zotero = Zotero(tmp_path / "Zotero")
    zotero.kelp = kelp = zotero.item(
        "journalArticle", [MIRA, JO, ("editor", "Bo", "Lim")], title=KELP, volume=12,
        publicationTitle="Coastal Notes", date="2021-03-00 March 2021", citationKey="kelp21",
    )  # fmt: skip
    zotero.note(kelp, "<p>Use their <b>plan</b>.</p>")
    zotero.note(
        kelp, '<ul>\n<li>\n<p>Ask</p>\n</li>\n<li><a href="https://example.org">Ida</a></li></ul>'
    )
    supplement = zotero.file(kelp, "a.pdf", one_page_pdf("More"), "Supplementary Material")
    zotero.highlight(supplement, "More", "Where?", page=4)
    zotero.pdf = zotero.file(kelp, "b.pdf", kelp_paper())
    zotero.highlight(zotero.pdf, "Kelp grows quickly in cold water.", "How <i>cold</i>?", 1, "211")
    zotero.tag(kelp, "to read")
    zotero.tag(kelp, "Marine biology", is_automatic=True)
    zotero.collection("Field work", zotero.collection("Thesis"), [kelp])
    yield zotero
    zotero.database.close()


@pytest.fixture
def shown(shell):
    return lambda name: json.loads(shell("show", name, "--json").stdout)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("given", ["Zotero", "Zotero/zotero.sqlite", "."])
def test_an_item_brings_its_facts_key_tags_notes_pdf_and_highlights(zotero, shell, shown, given):
    above = zotero.folder.parent / "Documents"
    above.mkdir()
    zotero.folder.rename(above / "Zotero")
    assert shell("import", above / given).stdout.startswith("1 added")
    paper = shown("kelp21")
    assert (paper["title"], paper["authors"]) == (KELP, ["Mira Müller", "Jo van der Berg"])
    assert (paper["venue"], paper["year"]) == ("Coastal Notes", 2021)
    assert paper["tags"] == ["to-read", "Thesis", "Field-work"]
    assert paper["keywords"] == ["Marine biology"] and paper["pdf_path"].endswith("b.pdf")
    assert paper["note"] == (
        "Use their plan.\n\n- Ask\n- Ida (https://example.org)\n\n"
        "“More” (Supplementary Material, p. 4)\nWhere?"
    )
    (highlight,) = paper["highlights"]
    assert (highlight["comment"], highlight["page"]) == ("How cold?", 1)
    cited = shell("cite", "kelp21").stdout
    assert "volume = {12}" in cited and "Lim" in cited and "plan" not in cited
    cited = shell("cite", "kelp21", "--style", "csl-json").stdout
    assert json.loads(cited)[0]["id"] == "kelp21" and "zotero" not in cited


def test_all_that_is_left_out_is_counted_by_kind(zotero, shell, shown):
    binned = zotero.item("book", [JO], title="A Book in the Bin")
    zotero.file(binned, "c.pdf", article("Counting Seals from a Kite"))
    for id in (binned, zotero.note(zotero.kelp, "Wrong."), zotero.highlight(zotero.pdf, "Older")):
        zotero.trash(id)
    old = zotero.collection("Old")
    zotero.collection("Older", old, [zotero.kelp])
    zotero.put("deletedCollections", collectionID=old)
    zotero.item(
        "journalArticle", library=zotero.put("libraries", libraryID=2, type="feed"), title="News"
    )
    zotero.note(None, "Buy rope.")
    zotero.highlight(zotero.pdf, None)
    zotero.file(zotero.kelp, "page.html", b"<p>")
    done = shell("import", zotero.folder)
    assert done.stdout.startswith("1 added") and (
        "items in the trash (3), items of feeds (1), notes of no item (1), "
        "drawings and pictures in PDFs (1), further PDFs (1), web pages and other files (1)."
    ) in " ".join(done.output.split())
    paper = shown("kelp21")
    assert (
        "Wrong" not in paper["note"] and "Old" not in paper["tags"] and not paper["highlights"][1:]
    )


def test_a_pdf_of_no_item_is_read_as_any_pdf_is_and_keeps_its_marks(zotero, shell):
    loose = zotero.file(None, "download.pdf", article("Counting Seals from a Kite"))
    zotero.highlight(loose, "Some words", "Mine")
    zotero.collection("Loose", items=[loose])
    zotero.highlight(zotero.file(None, "talk.pdf", slides("Tides")), "Tides")
    said = shell("import", zotero.folder).output
    assert "talk.pdf: it is slides" in said and "highlights in skipped PDFs (1)" in said
    (paper,) = json.loads(shell("search", "tag:loose", "--json").stdout)
    assert paper["highlights"][0]["comment"] == "Mine"
    shell("remove", paper["id"], "--force")
    assert "PDFs whose papers you have removed (1)" in shell("import", zotero.folder).output


@pytest.mark.parametrize("mode", ["persist", "wal"])
def test_zotero_may_be_running_and_its_folder_is_not_written_to(zotero, shell, shown, mode):
    for pragma in ("locking_mode = EXCLUSIVE", f"journal_mode = {mode}", "cache_size = 1"):
        zotero.database.execute(f"PRAGMA {pragma}")
    zotero.tag(zotero.kelp, "saved")
    zotero.database.execute("BEGIN")
    for number in range(50):
        zotero.note(zotero.kelp, f"Unsaved {number}. " * 300)
    before = contents(zotero.folder)
    shell("import", zotero.folder)
    assert "saved" in shown("kelp21")["tags"] and "Unsaved" not in shown("kelp21")["note"]
    assert contents(zotero.folder) == before


def test_a_second_run_brings_what_is_new_and_revives_nothing(zotero, shell, shown):
    zotero.item("book", [JO], title="Knots for Cold Hands", date="2019", citationKey="knots")
    assert "2 added" in shell("import", zotero.folder, "--dry-run").output
    shell("import", zotero.folder)
    shell("tag", "remove", "Thesis", "kelp21")
    shell("note", "kelp21", "Only mine.")
    shell("highlight", "remove", "kelp21", "Kelp grows")
    shell("remove", "knots", "--force")
    said = shell("import", zotero.folder).output
    assert "0 added, 0 updated, 1 unchanged" in said and "1 paper that you had removed" in said
    zotero.note(zotero.kelp, "A new thought.")
    zotero.highlight(zotero.pdf, "The error falls by a tenth.")
    shell("import", zotero.folder)
    paper = shown("kelp21")
    assert (paper["note"], paper["tags"]) == (
        "Only mine.\n\nA new thought.",
        ["to-read", "Field-work"],
    )
    assert [one["text"] for one in paper["highlights"]] == ["The error falls by a tenth."]
    shell("imports", "--undo", "last")
    assert (shown("kelp21")["note"], shown("kelp21")["highlights"]) == ("Only mine.", [])


@pytest.mark.parametrize(
    "place", ["extra", "better-bibtex.sqlite", "better-bibtex.migrated", "old"]
)
def test_a_key_is_found_wherever_its_version_keeps_it(zotero, shell, shown, place):
    extra = {"extra": "arXiv: 2699.00001\nCitation Key: knots"} if place == "extra" else {}
    id = zotero.item("book", [JO], title="Knots for Cold Hands", **extra)
    (key,) = zotero.database.execute("SELECT key FROM items WHERE itemID = ?", (id,)).fetchone()
    name = place if "." in place else "better-bibtex.sqlite"
    with closing(sqlite3.connect(zotero.folder / name, isolation_level=None)) as keys:
        if place == "old":
            data = json.dumps({"data": [{"itemKey": key, "citekey": "knots"}]})
            keys.execute('CREATE TABLE "better-bibtex" (name, data)')
            keys.execute("INSERT INTO [better-bibtex] VALUES ('better-bibtex.citekey', ?)", (data,))
        else:
            keys.execute("CREATE TABLE citationkey (itemKey, citationKey)")
            keys.execute(
                "INSERT INTO citationkey VALUES (?, ?)", (key, "stale" if extra else "knots")
            )
    shell("import", zotero.folder)
    assert shown("knots")["title"] == "Knots for Cold Hands"


def test_a_linked_file_is_found_under_the_base_folder(zotero, shell, shown, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (profile := tmp_path / ".zotero/zotero/a.default").mkdir(parents=True)
    setting = f'"extensions.zotero.baseAttachmentPath", {json.dumps(str(tmp_path))}'
    (profile / "prefs.js").write_text(f"user_pref({setting});")
    (tmp_path / "knots.pdf").write_bytes(article("Counting Seals from a Kite"))
    zotero.file(zotero.item("book", title="Knots", citationKey="knots"), "attachments:knots.pdf")
    shell("import", zotero.folder)
    assert shown("knots")["pdf_path"] == str(tmp_path / "knots.pdf")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE version SET version = 99 WHERE schema = 'compatibility'", "a newer Zotero"),
        ("UPDATE version SET version = 77 WHERE schema = 'userdata'", "Zotero 4 or earlier"),
        ("DROP TABLE itemNotes", "is damaged"),
        (None, "is damaged"),
    ],
)
def test_a_database_that_cannot_be_read_rightly_is_refused(zotero, shell, change, message):
    if change:
        zotero.database.execute(change)
    else:
        path = zotero.folder / "zotero.sqlite"
        path.write_bytes(path.read_bytes()[:9000])
    assert message in shell("import", zotero.folder, code=1).stderr
    shell("show", "kelp21", code=1)


def test_better_bibtexs_json_arrives_the_same_way(write, shell, shown):
    write("b.pdf", kelp_paper())
    marked = {"annotationText": "Kelp grows", "annotationPosition": {"pageIndex": 0}}
    people = [
        {"creatorType": "editor", "firstName": "Bo", "lastName": "Lim"},
        {"creatorType": "author", "name": "The Shore Survey"},
    ]
    item = {
        "itemID": 7, "itemType": "bookSection", "citationKey": "kelp21", "title": KELP,
        "creators": people, "notes": ["<p>One.</p>", {"note": "Two."}], "date": "3/2021",
        "tags": ["to read", {"tag": "kelp", "type": 1}], "bookTitle": "A Shore Handbook",
        "attachments": [{"path": "b.pdf", "annotations": [marked]}],
    }  # fmt: skip
    collections = {"A": {"name": "Thesis"}, "B": {"name": "Part one", "parent": "A", "items": [7]}}
    export = {"collections": collections, "items": [item, {"itemType": "note", "note": "Rope"}]}
    said = shell("import", write("a.json", json.dumps(export))).output
    assert "1 added" in said and "notes of no item (1)" in said
    paper = shown("kelp21")
    assert (paper["authors"], paper["year"]) == (["The Shore Survey"], 2021)
    assert (paper["note"], paper["tags"]) == ("One.\n\nTwo.", ["to-read", "Thesis", "Part-one"])
    assert paper["pdf_path"].endswith("b.pdf") and paper["highlights"][0]["text"] == "Kelp grows"
