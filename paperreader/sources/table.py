"""The sources by name, in the order in which they are tried for a list."""

from paperreader.sources.arxiv import Arxiv
from paperreader.sources.doi import DoiResolver
from paperreader.sources.openreview import OpenReview
from paperreader.sources.paper_copilot import PaperCopilot
from paperreader.sources.proceedings import Proceedings
from paperreader.sources.site import Site
from paperreader.sources.source import Source

SOURCES: dict[str, type[Source]] = {
    "arxiv": Arxiv,
    "openreview": OpenReview,
    "site": Site,
    "papercopilot": PaperCopilot,
    "proceedings": Proceedings,
    "doi": DoiResolver,
}
