import pytest
from hypothesis import given

from paperreader.text.key_sentence import key_sentence
from tests.soup import soup

BEFORE = "Herons are hard to count, e.g. From boats (Ruiz et al. 2020)."
AFTER = "We also propose a new oar. Code is available."


@pytest.mark.parametrize(
    "key",
    [
        "To address this, we propose HeronNet, which counts them.",
        "In this work, we study how the tide changes what a drone can see.",
        "This paper presents a mast with two cameras.",
        "We close this gap in the marshes by introducing a floating hide.",
        "A counter that needs no boat is proposed.",
        "In this work, we track every heron of one marsh for a year.",
        "We apply song recognition to the nests of one marsh.",
    ],
)
def test_the_claim_is_found_among_background_and_extras(key):
    text = f"{BEFORE} {key} {AFTER}"
    assert text[slice(*key_sentence(text))] == key


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("苍鹭难以计数。本文提出一种计数方法。代码已公开。", "本文提出一种计数方法。"),
        ("Herons hide.We present Key.Net for them. It works.", "We present Key.Net for them."),
        ("We address this gap. We introduce a floating hide.", "We introduce a floating hide."),
        ("Herons stand still. Egrets do too. Both eat fish.", None),
        ("Herons stand still. Earlier counts were proposed by sailors.", None),
        ("We propose one thing, and say no more.", None),
    ],
)
def test_other_shapes_and_no_guess(text, key):
    span = key_sentence(text)
    assert (span and text[slice(*span)]) == key


@given(soup(["We propose ", "it", ". ", "\n", "。", "本文", " ", "e.g. ", "X", '."']))
def test_a_span_lies_within_its_text(text):
    start, end = key_sentence(text) or (0, 0)
    assert 0 <= start <= end <= len(text)
