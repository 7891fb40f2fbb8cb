"""A reader who starts from one relevant paper, and marks the top suggestion 100 times."""

import json
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from paperreader.domain.marks import Marks
from paperreader.library.finding.view_types import RecommendedView
from paperreader.library.workspace import Workspace
from paperreader.system.progress import SILENT
from paperreader.system.settings import Folders
from tests.samples import import_paths
from tests.shared import SHARED, conference_rows

STEPS = 100


def unlabelled_workspace(home):
    """Titles and abstracts alone, since the authors' keywords are the labels."""
    kept = ("openreview_url", "venue", "title", "abstract")
    home.mkdir()
    path = home / "papers.json"
    path.write_text(json.dumps([{name: row[name] for name in kept} for row in conference_rows()]))
    workspace = Workspace(Folders.find(home))
    import_paths(workspace, [path])
    workspace.indexer.update()
    workspace.online.fetch_model(workspace.meaning, SILENT)
    workspace.meaning.embed()
    return workspace


def ours(workspace, start, relevant):
    def mark(rows, marks):
        workspace.marks.change([one.id for one in workspace.views.papers(rows)], lambda _: marks)

    mark(workspace.marks.all(), Marks())
    mark([start], Marks(bookmarked=True))
    found = 0
    for _ in range(STEPS):
        row = workspace.views.results(RecommendedView()).rows[0]
        mark([row], Marks(bookmarked=row in relevant, dismissed=row not in relevant))
        found += row in relevant
    return found


def svm(vectors, start, relevant):
    """arxiv-sanity's method, retrained after each bookmark: liked papers against all others."""
    liked, seen, scores = {start}, {0, start}, None
    for _ in range(STEPS):
        if scores is None:
            labels = np.isin(np.arange(vectors.shape[0]), list(liked))
            model = LinearSVC(class_weight="balanced", C=0.01, random_state=0)
            scores = model.fit(vectors, labels).decision_function(vectors)
        scores[list(seen)] = -np.inf
        row = int(scores.argmax())
        seen.add(row)
        if row in relevant:
            liked, scores = liked | {row}, None
    return len(liked) - 1


def measure(scratch):
    topics = json.loads((SHARED / "cases/relevance.json").read_bytes())["topic"]
    with closing(unlabelled_workspace(scratch / "unlabelled")) as workspace:
        papers = workspace.views.by_row(workspace.views.all_rows())
        texts = ["", *(f"{paper.title} {paper.abstract}" for paper in papers.values())]
        vectors = TfidfVectorizer(
            stop_words="english", ngram_range=(1, 2), sublinear_tf=True, min_df=2, max_df=0.1
        ).fit_transform(texts)
        shares = []
        for topic in topics:
            start, *others = workspace.views.rows_of(topic["relevant"])
            found = ours(workspace, start, set(others)), svm(vectors, start, set(others))
            shares.append([count / len(others) for count in found])
    found, baseline = map(mean, zip(*shares, strict=True))
    print(
        f"| share of a topic found in {STEPS} marks, {len(topics)} topics | {found:.3f} "
        f"| TF-IDF and SVM {baseline:.3f} | {found / baseline:.3g}× "
        f"| > 1×{'' if found > baseline else ' MISSED'} |"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder))
