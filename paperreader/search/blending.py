"""Puts word scores and meaning scores on one scale."""

import numpy as np

from paperreader.index.arrays import Mask, Scores, positive

LEAST_SPREAD = np.float32(0.02)
_FEWEST_TO_FIT = 20
# The meaning score of the best word matches, used when too few papers have vectors to fit it.
_USUAL_SLOPE = 3.0


def relative(scores: Scores, top: int = 10) -> Scores:
    """Scale the scores so that the mean of the `top` best is 1.

    Word scores have a long tail and no natural unit.
    """
    found = positive(scores)
    if not len(found):
        return scores
    best = np.partition(found, -top)[-top:] if len(found) > top else found
    scaled: Scores = scores / np.float32(np.sort(best).mean())
    return scaled


def standardised(cosines: Scores, has_vector: Mask, words: Scores) -> Scores:
    """Return the cosines as z-scores.

    A paper with no vector gets the value that its word score predicts.
    """
    known = cosines[has_vector]
    scores: Scores = (cosines - known.mean()) / max(known.std(), LEAST_SPREAD)
    if len(known) < len(has_vector) - 1:
        known_words = words[has_vector]
        can_fit = len(known) >= _FEWEST_TO_FIT and known_words.max() > 0.5
        is_fitted = can_fit and known_words.var()
        slope = (
            (scores[has_vector] * known_words).mean() / known_words.var()
            if is_fitted
            else _USUAL_SLOPE
        )
        scores = np.where(
            has_vector, scores, np.float32(max(1.0, slope)) * (words - known_words.mean())
        )
    return scores


def above_zero(scores: Scores, listed: Mask) -> Scores:
    """Make the listed rows' scores positive, in the same order, and set all others to 0."""
    shifted: Scores = (scores - scores.min() + np.float32(0.01)) * listed
    return shifted
