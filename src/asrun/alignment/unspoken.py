"""The parts of a script that were not said."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from asrun.alignment.script import Script
from asrun.core.script import Unspoken
from asrun.core.transcript import Word


def matched_share(script: Script, words: Mapping[int, Word]) -> float:
    """The share of the script's words that have times, apart from its headings, directions and labels."""
    counted = [i for i, number in enumerate(script.phrase_of) if i in words or script.phrases[number].kind == "speech"]
    return len(words) / max(len(counted), 1)


def unspoken_parts(script: Script, words: Mapping[int, Word], shown: Collection[int]) -> Iterator[Unspoken]:
    """Each run of words without times, paragraph by paragraph. `shown` are the cues that stay in the subtitles."""

    def place(index: int) -> tuple[bool, str, int]:
        phrase = script.phrases[script.phrase_of[index]]
        kind = "heading" if phrase.kind == "label" and not phrase.name else phrase.kind
        return index in words, kind, phrase.block

    after = 0.0
    for (is_timed, kind, block), run in groupby(range(len(script.words)), place):
        indices = list(run)
        if is_timed:
            after = words[indices[-1]].end
        elif kind != "label":
            text = "".join(script.words[index] for index in indices).strip()
            yield Unspoken(text, kind, after, block in shown or None)
