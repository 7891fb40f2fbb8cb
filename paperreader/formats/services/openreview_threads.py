"""Reads a paper's discussion on OpenReview. Fields differ by venue, so all of them are shown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from paperreader.domain.records import Post
from paperreader.formats.services.openreview_notes import content_of, invitations_of

_KINDS = {
    "Decision": r"Decision$|Withdrawal$|Desk_Reject\w*$",
    "Meta-review": r"Meta_?Review$",
    "Review": r"Official_Review$|/Review$",
}
_UNSHOWN = {"venue", "venueid", "_bibtex", "code_of_conduct", "paperhash"}
_LONGEST_SCORE = 90


def thread_from(notes: Iterable[Mapping[str, Any]], paper_id: str) -> list[Post]:
    """Return the posts in order: decision, meta-review, then each review and its replies."""
    replies = [note for note in notes if note["id"] != paper_id]
    known = {note["id"] for note in replies}
    children: dict[str, list[Mapping[str, Any]]] = {}
    order = [*_KINDS, "Comment"]
    for note in sorted(
        replies, key=lambda reply: (order.index(_kind(reply)), reply.get("cdate") or 0)
    ):
        parent = str(note.get("replyto"))
        children.setdefault(parent if parent in known else paper_id, []).append(note)
    posts, waiting = [], [(note, 0) for note in reversed(children.get(paper_id, []))]
    while waiting:
        note, depth = waiting.pop()
        posts.append(_post(note, depth))
        waiting += [(reply, depth + 1) for reply in reversed(children.pop(note["id"], []))]
    return posts


def _kind(note: Mapping[str, Any]) -> str:
    invitations = invitations_of(note)
    named = (kind for kind in _KINDS if any(re.search(_KINDS[kind], name) for name in invitations))
    return next(named, "Comment")


def _post(note: Mapping[str, Any], depth: int) -> Post:
    signature = str(next(iter(note.get("signatures") or []), ""))
    author = signature.rsplit("/", 1)[-1].lstrip("~").replace("_", " ")
    kind = _kind(note)
    fields = list(_fields(content_of(note)))

    def is_score(name: str, text: str) -> bool:
        return len(text) <= _LONGEST_SCORE and (
            text[0].isdigit() or name in ("Decision", "Recommendation")
        )

    return Post(
        kind="Reply" if kind == "Comment" and (depth or author == "Authors") else kind,
        author=author,
        depth=depth,
        scores=[field for field in fields if is_score(*field)],
        sections=[field for field in fields if not is_score(*field)],
    )


def _fields(content: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in content.items():
        text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
        if value is not None and name not in _UNSHOWN and text.strip():
            yield name.replace("_", " ").capitalize(), text.strip()
