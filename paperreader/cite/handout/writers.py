"""A hand-out as Markdown, or as one page of HTML, which loads nothing and runs nothing."""

from collections.abc import Iterable, Iterator
from html import escape

from paperreader.cite.citation import Warn
from paperreader.cite.handout.contents import Blurb, Handout, Section, by_tag
from paperreader.cite.markdown import escaped, highlight_item
from paperreader.domain.highlights import Highlight
from paperreader.domain.paper import Paper
from paperreader.spans import one_line, printable
from paperreader.system.progress import counted
from paperreader.system.settings import ASSETS

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1>{title}</h1>
<p class="quiet">{count}</p>
"""


def opening(title: str) -> str:
    """Return the start of a page with this title, up to its CSS, which differs between versions."""
    return _HEAD.partition("{style}")[0].format(title=escape(title))


def html(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    return page(by_tag(papers))


def page(handout: Handout) -> Iterator[str]:
    sections = handout.sections
    cards = [card for section in sections for card in section.cards]
    count = len({(card.title, card.authors, card.standing) for card in cards})
    style = (ASSETS / "handout.css").read_text(encoding="utf-8")
    yield _HEAD.format(title=escape(handout.title), style=style, count=counted(count, "paper"))
    firsts = {section.title: number for number, section in reversed(list(enumerate(sections)))}
    if len(firsts) > 1:
        links = (
            f'<a href="#s{n}">{escape(sections[n].title)}</a>' for n in sorted(firsts.values())
        )
        yield f"<nav>{' '.join(links)}</nav>\n"
    yield "</header>\n"
    for number, section in enumerate(sections):
        yield from _section(section, number, is_first=firsts[section.title] == number)
    yield "</body>\n</html>"


def _section(section: Section, number: int, is_first: bool) -> Iterator[str]:
    yield f'<section id="s{number}">\n'
    yield f"<h2>{escape(section.title)}</h2>\n" if section.title and is_first else ""
    yield f'<p class="session">{escape(section.subtitle)}</p>\n' if section.subtitle else ""
    yield from map(_article, section.cards)
    for title, home in section.also:
        where = f'<span class="quiet">under {escape(home)}</span>'
        yield f'<p class="also">{escape(title)} {where}</p>\n'
    yield "</section>\n"


def _article(card: Blurb) -> str:
    links = " ".join(f'<a href="{escape(url)}">{name}</a>' for name, url in card.links)
    place = card.place and f'<span class="place">{escape(card.place)}</span> '
    parts = (
        f"<h3>{place}{escape(card.title)}</h3>",
        card.authors and f'<p class="quiet">{escape(card.authors)}</p>',
        card.warning and f'<p class="warning">{escape(card.warning)}</p>',
        card.note and f'<p class="note">{escape(card.note)}</p>',
        card.gist and f'<p><span class="label">{card.gist_label}</span> {escape(card.gist)}</p>',
        *map(_blockquote, card.highlights),
        f'<p class="links"><span class="quiet">{escape(card.standing)}</span> {links}</p>',
    )
    return "<article>\n" + "".join(f"{part}\n" for part in parts if part) + "</article>\n"


def _blockquote(highlight: Highlight) -> str:
    place = f'<span class="quiet">{escape(highlight.place)}</span>'
    comment = highlight.comment and f'<p class="note">{escape(printable(highlight.comment))}</p>'
    return f"<blockquote><p>{escape(one_line(highlight.words))} {place}</p>{comment}</blockquote>"


def brief(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    handout = by_tag(papers)
    yield f"# {escaped(handout.title)}\n\n<!-- a hand-out from paperreader -->"
    for title, cards, also, _ in handout.sections:
        yield f"\n\n## {escaped(title)}" if title else ""
        yield from (_markdown_card(card, level=3 if title else 2) for card in cards)
        if also:
            lines = (f"- {escaped(name)} (under {escaped(home)})" for name, home in also)
            yield f"\n\n{'Also:' if cards else 'See:'}\n\n" + "\n".join(lines)


def _markdown_card(card: Blurb, level: int) -> str:
    # Two spaces keep the note's own line breaks.
    note = "\n".join(f"> {escaped(line.strip())}  " for line in card.note.splitlines())
    blocks = (
        f"{'#' * level} {escaped(card.title)}",
        escaped(" · ".join(filter(None, (card.authors, card.standing)))),
        note.rstrip(),
        card.gist and f"**{card.gist_label}:** {escaped(card.gist)}",
        "\n".join(map(highlight_item, card.highlights)),
        " · ".join(f"[{name}]({url})" for name, url in card.links),
    )
    return "".join(f"\n\n{block}" for block in blocks if block)
