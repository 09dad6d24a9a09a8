"""The evidence for and against the start of a story that lies in the sentences' embeddings, in nats."""

from collections.abc import Sequence

import numpy as np

from asrun.core.audio import Floats

# Nearby news sentences have a cosine of 0.34 ± 0.18 within a story, and 0.09 ± 0.12 across two.
_SLOPE, _EVEN = 11.0, 0.2
"""A cosine gives log odds of slope * (cosine - even) that two sentences are of one story."""
_RELATED = 0.95
"""The chance that a sentence resembles an earlier one of its story at all."""
_RECALLED, _DECAY = 12, 0.8
"""How many earlier sentences one is compared with, and the weight of each against the one after it."""
_FULL_TERMS = 8
"""A sentence with fewer content words than this says less about its subject."""
_WIDE = 15
"""Sentences on each side of a cut."""
_BULLETIN, _REPORT = 0.12, 0.27
"""The mean cosine across a cut: the most that is usual in a bulletin, and what is usual within a long report."""
_WITHIN_REPORT = -4.5


class SimilarityEvidence:
    def __init__(self, vectors: Floats, term_counts: Sequence[int]) -> None:
        self._vectors = vectors
        self._fullness = np.clip(np.array(term_counts, np.float32) / _FULL_TERMS, 0.05, 1)

    def resemblance(self, index: int, oldest: int) -> Floats:
        """For each start from `oldest` to just before `index`: log P(sentence | story so far) / P(sentence)."""
        earlier = np.arange(index - 1, max(index - _RECALLED, oldest) - 1, -1)
        cosines, fullness = self._vectors[earlier] @ self._vectors[index], self._fullness[earlier]
        odds = np.exp(_SLOPE * self._fullness[index] * fullness * (cosines - _EVEN))
        weights = fullness * _DECAY ** np.arange(len(earlier))
        by_length = np.log(1 - _RELATED + _RELATED * np.cumsum(weights * odds) / np.cumsum(weights))
        evidence: Floats = by_length[np.minimum(np.arange(index - oldest, 0, -1), _RECALLED) - 1]
        return evidence

    def against_cuts(self) -> Floats:
        """For each sentence but the first, the evidence that it lies within a long report, which may take new turns."""
        similarities = np.empty(len(self._vectors) - 1, np.float32)
        for cut in range(1, len(self._vectors)):
            sides = slice(max(cut - _WIDE, 0), cut), slice(cut, cut + _WIDE)
            before, after = (self._fullness[side] @ self._vectors[side] / self._fullness[side].sum() for side in sides)
            similarities[cut - 1] = before @ after
        evidence: Floats = _WITHIN_REPORT * np.clip((similarities - _BULLETIN) / (_REPORT - _BULLETIN), 0, 1)
        return evidence
