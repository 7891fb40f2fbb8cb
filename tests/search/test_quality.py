"""The scoring tools of ../shared, on real papers."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.shared import SHARED, needs_shared

pytestmark = needs_shared
CASES = f"json.loads(open({str(SHARED / 'cases/meaning.json')!r}, 'rb').read())"


def score(expression, **variables):
    script = f"import json, meaning, relevance; print(json.dumps({expression}))"
    paths = [str(SHARED / "tools"), str(Path(__file__).parents[2])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)} | variables
    return json.loads(
        subprocess.check_output([sys.executable, "-B", "-c", script], env=environment)
    )


def test_topics_typos_and_similar_papers_by_words():
    scores = score("relevance.scores(relevance.SHARED / 'cases/relevance.json')", WORDS_ONLY="1")
    least = {"topic": 0.46, "typo": 0.98, "five_liked": 0.33, "one_liked": 0.17}
    assert {task: scores[task] for task in least if scores[task] < least[task]} == {}


def test_framed_and_chinese_topics_by_words():
    scores = score(f"meaning.asked({CASES}['asked'])", WORDS_ONLY="1")
    assert scores["padded"] >= 0.95 * scores["topic"] and scores["chinese"] >= 0.55


def test_recommendations_agree_with_researchers(model_files):
    wrong = score(f"meaning.expertise({CASES}['expertise'])", PAPERREADER_MODEL=str(model_files))
    assert wrong <= 0.21
