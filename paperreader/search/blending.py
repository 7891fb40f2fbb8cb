"""Putting scores by words and by meaning on one scale."""

import numpy as np

from paperreader.index.arrays import Mask, Scores, positive

LEAST_SPREAD = np.float32(0.02)
_FEWEST_TO_FIT = 20
# What the best word matches are worth in meaning, where too few vectors tell.
_USUAL_SLOPE = 3.0


def relative(scores: Scores, top: int = 10) -> Scores:
    """With 1 for the mean of the best few: word scores have a long tail, and no natural unit."""
    found = positive(scores)
    if not len(found):
        return scores
    best = np.partition(found, -top)[-top:] if len(found) > top else found
    scaled: Scores = scores / np.float32(np.sort(best).mean())
    return scaled


def standardised(cosines: Scores, has: Mask, words: Scores) -> Scores:
    """In standard deviations. A paper with no vector gets what its relative word score predicts."""
    known = cosines[has]
    scores: Scores = (cosines - known.mean()) / max(known.std(), LEAST_SPREAD)
    if len(known) < len(has) - 1:
        theirs = words[has]
        can_fit = len(known) >= _FEWEST_TO_FIT and theirs.max() > 0.5
        is_fitted = can_fit and theirs.var()
        slope = (scores[has] * theirs).mean() / theirs.var() if is_fitted else _USUAL_SLOPE
        scores = np.where(has, scores, np.float32(max(1.0, slope)) * (words - theirs.mean()))
    return scores


def above_zero(scores: Scores, listed: Mask) -> Scores:
    """The same order, with 0 for just the rows that are not listed."""
    shifted: Scores = (scores - scores.min() + np.float32(0.01)) * listed
    return shifted
