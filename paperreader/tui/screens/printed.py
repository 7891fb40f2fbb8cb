"""The dialog that shows what a printed reference was read as, before it is kept."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from textual.binding import BindingType

from paperreader.domain.paper import Paper, work_of
from paperreader.spans import Look
from paperreader.text.names import OTHERS
from paperreader.tui.render.typeset import GAP, Paragraph, run
from paperreader.tui.screens.dialog import Sheet

Answer = Literal["keep", "correct"]
# The label of each CSL variable that is shown.
_LABELS = {
    "issued": "year", "container-title": "in", "genre": "kind", "publisher": "from",
    "volume": "volume", "issue": "issue", "page": "pages", "DOI": "DOI", "URL": "link",
}  # fmt: skip
_LABEL_WIDTH, _MOST_NAMES = 9, 12


class Understanding(Sheet[Answer]):
    """Asks whether to keep a work as it was understood, or to correct it first."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("enter,b,y", "choose('keep')"),
        ("e,E", "choose('correct')"),
    ]
    HINT = "enter keep · e correct it first · esc cancel"

    def __init__(self, entry: str, paper: Paper, doubts: Sequence[str]) -> None:
        page = [Paragraph([run(f"Check: {doubt}", "accent", Look.BOLD)]) for doubt in doubts]
        for label, value in _facts(paper):
            named = run(label.ljust(_LABEL_WIDTH), "quiet")
            page.append(Paragraph([named, run(value)], hanging=_LABEL_WIDTH))
        page += [GAP, Paragraph([run(f"As printed: {entry}", "quiet")])]
        super().__init__("Keep this work?", page, "tall")

    def action_choose(self, answer: Answer) -> None:
        self.finish(answer)


def _facts(paper: Paper) -> list[tuple[str, str]]:
    work = work_of(paper)
    facts = [("title", work.get("title"))]
    for role, names in work.names.items():
        # The family name comes first, so that the user sees which it is taken to be.
        shown = ["et al." if name == OTHERS else ", ".join(filter(None, name)) for name in names]
        if shown[_MOST_NAMES:]:
            shown[_MOST_NAMES - 1 : -1] = [f"{len(shown) - _MOST_NAMES} more"]
        facts.append((f"{role}s", "; ".join(shown)))
    facts += [(label, work.get(variable)) for variable, label in _LABELS.items()]
    return [(label, value) for label, value in facts if value]
