"""What reference managers and the big databases write."""

import pytest

from paperreader import PaperReaderError
from tests.formats.test_files import papers
from tests.shared import DATA, needs_shared

ARTICLE = {
    "type": "article-journal",
    "title": "Fog Horns",
    "container-title": "Oral Sea History",
    "volume": "14",
    "issue": "2",
    "page": "11-19",
}
SAME_ARTICLE = {
    "scopus.csv": "Authors,Author(s) ID,Title,Year,Source title,Volume,Issue,Page start,Page end,"
    "Document Type\nNair R.; Stone P.-Q.,57;58,Fog Horns,2020,Oral Sea History,14,2,11,19,Article",
    "older.csv": "Source title,Authors,Title,Year,Volume,Issue,Page start,Page end\n"
    'Oral Sea History,"Nair, R., Stone, P.-Q.",Fog Horns,2020,14,2,11,19',
    "lens.csv": "Title,Date Published,Publication Type,Source Title,Author/s,Volume,Issue Number,"
    "Start Page,End Page\nFog Horns,2020-03-01,journal article,Oral Sea History,"
    "Rani Nair; Pia Stone,14,2,11,19",
    "scholar.csv": "Authors,Title,Publication,Volume,Number,Pages,Year\n"
    '"Nair, R; Stone, PQ; ",Fog Horns,Oral Sea History,14,2,11–19,2020',
    "medline.tsv": "Title (English)\tTitle\tAuthors\tJournal/Book\tVolume\tIssue\tPages\tYear\n"
    "Other\tFog Horns\tNair R, Stone PQ.\tOral Sea History\t14\t2\t11-19\t2020",
    "wrapped.ris": "AU  - Nair R.\nStone P.Q.\nTI  - Fog\n  Horns\nTY  - JOUR\n"
    "JF  - Oral Sea History\n"
    "VL  - 14\nIS  - 2\nSP  - 11\nEP  - 19\nY1  - 2020/11//Nov/Dec\nER  -\n\nLink: a.org\n",
    "endnote.txt": "%0 Journal Article\n%A Nair, R.\n%A Stone, P.\n%T Fog Horns\n"
    "%J Oral Sea History\n%D 2020\n%V 14\n%N 02\n%P 11-19\n",
    "refworks.txt": "RT Journal Article\nSR 1\nA1 Nair,R.;Stone,P.;\nT1 Fog Horns\n"
    "JF Oral Sea History\nYR 2020\nIS 02\nvo 14\nOP 11-19\n",
    "pubmed.csv": "PMID,Title,Authors,Citation,Journal/Book,Publication Year\n"
    '1,Fog Horns,"Nair R, Stone PQ.",Oral Sea Hist. 2020 Nov;14(2):11-19.,Oral Sea History,2020',
    "last.bib": "@ARTICLE{k, author = {Nair R. and Stone P.Q.}, title = {Fog Horns}, volume = 14,\n"
    "journaltitle = {Oral Sea History}, number = 2, pages = {11 -- 19}, date = {2020-11},\n"
    "funding_text 1 = {None}}",
}


@pytest.mark.parametrize("name", SAME_ARTICLE)
def test_every_database_gives_the_same_article(write, name):
    (paper,) = papers(write(name, SAME_ARTICLE[name]))
    assert paper.reference.items() >= ARTICLE.items()
    assert [one["family"] for one in paper.reference["author"]] == ["Nair", "Stone"]
    assert (paper.venue, paper.year, paper.decision) == ("Oral Sea History", 2020, None)


def test_tagged_records_that_lack_a_type_stay_apart(write):
    text = "%T Oars\n%0 Book\n%A Nair, R.\n%X One.\n\nTwo.\n\n%T Knots\n%A Vik, T.\n%D 2020\n"
    found = [(one.title, one.authors) for one in papers(write("a.enw", text))]
    assert found == [("Oars", ("R. Nair",)), ("Knots", ("T. Vik",))]


def test_a_databases_stamps_are_not_the_users_notes(write):
    notes = "N1  - Export Date: 1 May\nN1  - Funding: x\nN1  - <p>Mine</p>"
    text = f"TY  - JOUR\nTI  - Oars\n{notes}\nER  -"
    assert papers(write("a.ris", text))[0].note == "Mine"


@pytest.mark.parametrize(
    "fields",
    [
        "journal = {arXiv preprint arXiv:2499.00002}",
        "journal = {CoRR}, volume = {abs/2499.00002}",
        "journal = {ArXiv}, url = {https://arxiv.org/abs/2499.00002v2}",
        "eprint = {2499.00002}, eprinttype = {arxiv}",
        "doi = {10.48550/arXiv.2499.00002}, publisher = {arXiv}",
    ],
)
def test_arxiv_however_it_is_cited(write, fields):
    (paper,) = papers(write("a.bib", f"@article{{k, title = {{Buoys}}, {fields}}}"))
    assert (paper.reference["type"], paper.reference["number"]) == ("article", "arXiv:2499.00002")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        (
            "a.txt",
            "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Nair, R\n",
            "Web of Science",
        ),
        ("a.txt", "{Reference Type}: Journal Article\n{Title}: Fog Horns\n", "NoteExpress"),
        ("a.txt", "\\begin{thebibliography}{9}\n\\bibitem{a} R. Nair. Fog horns.\n", "LaTeX"),
        ("a.tex", "We hear fog horns at dusk along the whole of the coast.", r"\.tex file"),
        ("a.xml", "<xml><records><record/></records></xml>", "XML"),
        ("a.txt", b"%PDF-1.4\n1 0 obj", "PDF"),
        ("a.docx", b"PK\x03\x04\x14\x00", "Word"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "old Excel"),
        ("a.json", '{"paperreader_backup": 2}', "restore"),
    ],
)
def test_other_kinds_are_refused_by_name(write, name, content, kind):
    with pytest.raises(PaperReaderError, match=kind):
        papers(write(name, content))


@needs_shared
@pytest.mark.parametrize(
    ("table", "tagged"),
    [
        ("scopus.csv", "scopus.ris"),
        ("embase.csv", "embase.ris"),
        ("zotero.csv", "zotero.ris"),
        ("googlescholar.csv", "googlescholar.ris"),
        ("embase.csv", "endnote.ris"),
    ],
)
def test_a_real_table_agrees_with_the_same_records_in_ris(table, tagged):
    def facts(name):
        items = [one.reference for one in papers(DATA / "exports" / name)]
        names = ("title", "container-title", "volume", "page")
        return sorted(
            ([item.get(one, "") for one in names], [one["family"] for one in item["author"]])
            for item in items
        )

    assert len(facts(table)) == 10 and facts(table) == facts(tagged)


def test_google_scholars_number_is_the_issue_in_any_case(library, write):
    library.import_file(write("a.csv", "AUTHORS,TITLE,VOLUME,NUMBER\nAda Test,On Herons,7,3\n"))
    assert library.search("herons")[0].reference["issue"] == "3"


@pytest.mark.parametrize(
    ("book", "venue"),
    [
        ("Computer Vision -- ECCV 2020", "ECCV"),
        ("Computer Vision -- ACCV 2020", "Computer Vision – ACCV"),
    ],
)
def test_springers_name_for_a_conference(library, write, book, venue):
    entry = f"@inproceedings{{tides, title={{Tides}}, booktitle={{{book}}}, year=2020}}"
    library.import_file(write("a.bib", entry))
    assert library.get("tides").venue == venue and book in library.cite(["tides"])


@pytest.mark.parametrize("number", ["1204", "1204.0", "1,204", "1 204", "1\u202f204"])
def test_a_spreadsheets_spelling_of_a_number_is_no_part_of_it(library, write, number):
    library.import_file(write("a.csv", f"title;journal;volume;board\nTides;Sea;{number};{number}"))
    (paper,) = library.search("title:tides")
    assert paper.reference["volume"] == paper.events[0]["position"] == "1204"


def test_a_csl_date_in_floats(library, write):
    item = {"id": "a", "type": "book", "title": "Tides", "issued": {"date-parts": [[2020.0, 4.0]]}}
    library.import_file(write("a.json", [item]))
    assert library.get("a").reference["issued"] == {"date-parts": [[2020, 4]]}
