"""A hand-out as Markdown."""

from collections.abc import Iterable, Iterator

from paperreader.cite.citation import Warn
from paperreader.cite.handout.contents import Card, by_tag
from paperreader.cite.reading_list import escaped
from paperreader.domain.paper import Paper


def brief(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    handout = by_tag(papers)
    yield f"# {escaped(handout.title)}"
    for title, cards, also, _ in handout.sections:
        yield f"\n\n## {escaped(title)}" if title else ""
        yield from (_card(card, level=3 if title else 2) for card in cards)
        if also:
            lines = (f"- {escaped(name)} (under {escaped(home)})" for name, home in also)
            yield f"\n\n{'Also:' if cards else 'See:'}\n\n" + "\n".join(lines)


def _card(card: Card, level: int) -> str:
    # Two spaces keep the note's own line breaks.
    note = "\n".join(f"> {escaped(line.strip())}  " for line in card.note.splitlines())
    blocks = (
        f"{'#' * level} {escaped(card.title)}",
        escaped(" · ".join(filter(None, (card.authors, card.standing)))),
        note.rstrip(),
        card.gist and f"**{card.gist_label}:** {escaped(card.gist)}",
        " · ".join(f"[{name}]({url})" for name, url in card.links),
    )
    return "".join(f"\n\n{block}" for block in blocks if block)
