"""A paper's references: which are here, and where the text cites them."""

import json

import pytest

from paperreader.domain.citations import Bibliography, CitedWork
from paperreader.domain.document import Block, Box, Document
from paperreader.spans import Span
from paperreader.text.bibliography import title_in
from tests.pdfs import article

OTTERS = "Counting otters in kelp"
STYLES = [
    f"Li Wang and Ada Q. van der Test. {OTTERS}. In Proceedings of ICLR, 2026.",
    f"[3] L. Wang and A. Test, “{OTTERS},” in Proc. ICLR, 2026, pp. 1–9.",
    f"Wang, L., & Test, A. (2026). {OTTERS}. Sea Letters, 4(2), 1–9.",
    f"12. Wang, L., Test, A.: {OTTERS}. In: ICLR. pp. 1–9 (2026)",
    f"Li Wang. 2026a. {OTTERS}. arXiv preprint arXiv:2401.00009.",
    f"[WT26] L. Wang, A. Test, {OTTERS}, in: Proceedings of ICLR, 2026.",
    f"[1] WANG L, TEST A. {OTTERS}[C]//ICLR. 2026: 1-9.",
]


def blocks(*texts, kind="reference"):
    return tuple(Block(kind, (Span(text),), 1, Box(0, 0, 0, 0)) for text in texts)


def matched(workspace, entry):
    (work,) = workspace.references.of_document(Document(1, blocks(entry))).values()
    return work.row and workspace.views.ids([work.row])[work.row]


@pytest.mark.parametrize("entry", STYLES)
def test_any_style_is_matched(workspace, entry):
    assert title_in(entry) == OTTERS and matched(workspace, entry) == "Kelp000002"


@pytest.mark.parametrize(
    ("entry", "id"),
    [
        ("Li Wang. Count-ing otters in KELP. 2025.", "Kelp000002"),
        ("M. Muller. Kelp forests as graph benchmark. 2026.", "Kelp000001"),
        (
            "Li Wang. An earlier name. URL https://openreview. net/forum?id=Kelp000002.",
            "Kelp000002",
        ),
        ("Tor Vik. Lamps of the north. https://openreview.net/forum?id=Kelp000002", None),
        ("Tor Vik. Counting otters in kelp. Sea Letters, 2026.", None),
        ("Li Wang. Not counting otters in kelp. Sea Letters, 2026.", None),
        ("Li Wang. Counting otters in kelp 2. Sea Letters, 2026.", None),
        ("Li Wang. Counting urchins in kelp. Sea Letters, 2026.", None),
        ("", None),
        ("a, " * 20_000, None),
    ],
    ids=range(10),
)
def test_in_doubt_it_is_none(workspace, entry, id):
    assert matched(workspace, entry) == id


@pytest.mark.parametrize(
    ("entry", "link"),
    [
        (STYLES[4], "2401.00009"),
        ("A. Test. Tides. CoRR, abs/2401. 00008, 2024.", "2401.00008"),
        ("A. Test. Tides. 2019. doi: 10.5555/ tides.7. URL https://example.org", "10.5555/tides.7"),
        (STYLES[0], ""),
    ],
)
def test_the_id_by_which_one_can_be_added(entry, link):
    assert CitedWork(entry).link == link


NUMBERED = [f"[{number}] A. Test. Part {number}. 2020." for number in range(1, 6)]
NAMED = [
    "Ada Lee, Bo Lim, and Tor Vik. Lamps of the north. 2020a.",
    "Ada Lee, Bo Lim, and Tor Vik. Lamps of the south. 2020b.",
    "Lee, A. and Lim, B. Oars of the west, 2021.",
    "Lee, A. Oars and boats of the east, 2021.",
    "Jo van der Berg. Tides of the year. 2019.",
]


@pytest.mark.parametrize(
    ("entries", "text", "cited"),
    [
        (NUMBERED, "As in [1, 3–5], for x ∈ [1, 2] and [0, 1], by (2), not [9].", [1, 3, 4, 5]),
        (NUMBERED, "As others found (1; 2) before (4).", [1, 2, 4]),
        (NUMBERED, "As others found¹⁻³ before^(4,5) for x².", [1, 2, 3, 4, 5]),
        (["[LV20] Lee. Lamps.", "[Vik+21] Vik. Oars."], "See [Vik+21, LV20].", [2, 1]),
        (NAMED, "(Lee et al., 2020a,b; van der Berg, 2019), in 2021.", [1, 2, 5]),
        (NAMED, "Lee and Lim [2021] follow Lee (2021), not Vik (2021).", [3, 4]),
    ],
)
def test_citations_name_their_entries(entries, text, cited):
    bibliography = Bibliography(blocks(text, kind="paragraph") + blocks(*entries))
    assert [one.entry for one in bibliography.cited_in(0)] == cited


def test_references_and_cites_in_the_shell(stocked, write, shell):
    other = (
        "Ida Vik. A short history of diving in the cold waters of the north. Harbour Press, 1998."
    )
    for id, entries in {"Bread00001": [STYLES[0], other], "Bread00002": [other, other]}.items():
        shell("attach", id, write(f"{id}.pdf", article(id, references=entries, body=f"{OTTERS}.")))
    found = json.loads(shell("references", "Bread00001", "--json").stdout)
    assert found == [{"text": STYLES[0], "id": "Kelp000002"}, {"text": other, "id": None}]
    assert "1 of 2 are here" in shell("references", "Bread00001").stderr
    citing = json.loads(shell("search", "--json", "cites:wang2026counting").stdout)
    assert [paper["id"] for paper in citing] == ["Bread00001"]
    assert "No paper has the id or key nobody" in shell("search", "cites:nobody").stderr
