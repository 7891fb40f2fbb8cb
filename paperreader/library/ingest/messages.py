"""An import in words: what was understood, and what was left out."""

from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper, standing
from paperreader.domain.records import ImportReport
from paperreader.system.progress import counted

_MOST_COLUMNS = 20


def omissions(report: ImportReport) -> list[str]:
    """Return the lines on what was accepted, skipped or merged."""
    skipped = (f"Skipped {place}: {reason}." for place, reason in report.skipped)
    return [*report.acceptances, *skipped, *report.remarks]


def additions(report: ImportReport) -> str:
    """Return one sentence on what came of adding papers by their links."""
    counts = {"added": report.added, "filled in": report.updated, "here already": report.unchanged}
    parts = [f"{count:,} {what}" for what, count in counts.items() if count]
    return ", ".join(parts) + "." if parts else "Nothing was added."


def failures(report: ImportReport) -> list[str]:
    return [
        f"Could not get {place}: {reason}{'' if '://' in reason.split()[-1] else '.'}"
        for place, reason in ((place, reason.rstrip(".")) for place, reason in report.skipped)
    ]


def marks_given(report: ImportReport, marks: Marks, is_trial: bool = False) -> list[str]:
    given = ["a bookmark"] if marks.bookmarked else []
    given += [f"#{tag}" for tag in marks.tags]
    verb, papers = "Would give" if is_trial else "Gave", counted(len(report.details.rows), "paper")
    return [f"{verb} {' and '.join(given)} to {papers}."] if given else []


def consequences(report: ImportReport, marks: Marks, is_trial: bool = False) -> list[str]:
    """Return the lines on the marks that were given, and on papers that lack details."""
    lines = marks_given(report, marks, is_trial)
    if bare := report.details.bare:
        lines.append(
            f"Only a title or a link is known of {counted(bare, 'new paper')}. A later "
            "download fills in those that it has, and `paperreader add --fill` (in the reader, "
            "adding by link) looks up the links."
        )
    return lines


def trial(report: ImportReport, marks: Marks) -> tuple[list[tuple[str, str]], list[str]]:
    """Return what a dry run shows: the first titles with what is known of each, and all notes."""
    details = report.details
    first = [(paper.title, _what_is_known(paper, is_new)) for paper, is_new in details.first]
    if more := len(details.rows) - len(details.first):
        first.append((f"…and {more:,} more.", ""))
    notes = [*consequences(report, marks, True), _unused_columns(report), *omissions(report)]
    return first, list(filter(None, notes))


def _unused_columns(report: ImportReport) -> str:
    names = [str(name)[:40] for name, _ in report.details.unused.most_common()]
    more = f" and {len(names) - _MOST_COLUMNS:,} more" if names[_MOST_COLUMNS:] else ""
    return f"Not used: {', '.join(names[:_MOST_COLUMNS])}{more}." if names else ""


def _what_is_known(paper: Paper, is_new: bool) -> str:
    others = f" and {len(paper.authors) - 2} more" if paper.authors[2:] else ""
    parts = (
        "new" if is_new else "already here",
        ", ".join(paper.authors[:2]) + others,
        standing(paper),
        "no title" if paper.provisional_title else "",
        "abstract" if paper.source_abstract else "no abstract",
        "translation" if paper.translation else "",
    )
    return " · ".join(filter(None, parts))
