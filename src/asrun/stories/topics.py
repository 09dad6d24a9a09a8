"""The best segmentation of sentences into stories, given their words and the other cues.

A story's words are modelled as draws from a Pólya urn: each word that it has used becomes likelier. So a boundary
loses the repetitions that it separates, and gains where the words on either side have nothing in common. The search
is exact, by dynamic programming over where the latest story began.
"""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import numpy as np

from asrun.core.audio import Floats
from asrun.core.time import Span
from asrun.stories.cues import Cues
from asrun.stories.meaning import SimilarityEvidence

LONGEST_STORY = 1200.0
_USUAL_SHORTEST = 12.0
_TOO_SHORT = -5.0
_CONCENTRATION = 60.0
"""The Dirichlet concentration: the background model's weight, in words, against a story's own words."""
_UNSEEN_WORDS = 2000
"""Extra words in the background model, so that a word said twice in a short clip does not count as common."""
_WORD_WEIGHT, _WORD_WEIGHT_WITH_MEANING = 0.65, 0.3
"""Words are not independent of each other, nor of meaning, so their evidence is discounted."""
_ONE_STORY = (40.0, 240.0), (0.0, 5.0)
"""By its seconds, the evidence that a recording is a single report. A bulletin's many cuts easily outweigh it."""


def find_starts(
    sentences: Sequence[Span], terms: Sequence[Sequence[str]], cues: Cues, vectors: Floats | None = None
) -> list[int]:
    """The index of each story's first sentence, beginning with 0. `vectors` are the sentences' embeddings."""
    times = np.array([sentence.start for sentence in sentences])
    urns = _Urns(terms)
    meaning = None if vectors is None else SimilarityEvidence(vectors, [len(sentence) for sentence in terms])
    links = {link.last: link for link in cues.links}
    # score[i]: the best segmentation of everything so far in which the current story began with sentence i.
    score = np.array(cues.starts)
    if meaning:
        score[1:] += meaning.against_cuts()
    began = []
    for index, sentence in enumerate(sentences):
        oldest = min(bisect_left(times, sentence.end - LONGEST_STORY), index)
        open_stories = score[oldest : index + 1]
        open_stories += (_WORD_WEIGHT_WITH_MEANING if meaning else _WORD_WEIGHT) * urns.draw(index, oldest)
        if meaning:
            open_stories[:-1] += meaning.resemblance(index, oldest)
        if link := links.get(index):
            open_stories[max(link.first - oldest, 0) :] += link.weight
        lengths = np.maximum(sentence.end - times[oldest : index + 1], 0.1)
        brevity = _TOO_SHORT * np.log(np.maximum(_USUAL_SHORTEST / lengths, 1))
        ending_here = open_stories + brevity
        if oldest == 0 and index + 1 == len(sentences):
            ending_here[0] += np.interp(lengths[0], *_ONE_STORY)
        began.append(oldest + int(ending_here.argmax()))
        score[index + 1 : index + 2] += ending_here.max()
    starts = [began[-1]]
    while starts[-1]:
        starts.append(began[starts[-1] - 1])
    return starts[::-1]


class _Urns:
    """One urn for each sentence at which the current story may have begun."""

    def __init__(self, terms: Sequence[Sequence[str]]) -> None:
        self._terms = [list(dict.fromkeys(sentence)) for sentence in terms]
        self._counts = Counter(term for sentence in self._terms for term in sentence)
        self._before = np.cumsum([0, *map(len, self._terms)])
        self._said_in: dict[str, deque[int]] = defaultdict(deque)

    def draw(self, index: int, oldest: int) -> np.ndarray:
        """For each start from `oldest` to `index`: log P(sentence | story so far) / P(sentence | background)."""
        starts = np.arange(oldest, index + 1)
        held = self._before[index] - self._before[oldest : index + 1]
        evidence: np.ndarray = -len(self._terms[index]) * np.log1p(held / _CONCENTRATION)
        for term in self._terms[index]:
            said_in = self._said_in[term]
            while said_in and said_in[0] < oldest:
                said_in.popleft()
            if said_in:
                usual = (self._counts[term] - 1) / (self._before[-1] + _UNSEEN_WORDS)
                evidence += np.log1p((len(said_in) - np.searchsorted(said_in, starts)) / (_CONCENTRATION * usual))
            said_in.append(index)
        return evidence
