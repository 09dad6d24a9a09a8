"""Which speaker of a new transcription each earlier one has become."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from asrun.core.time import Timeline
from asrun.core.transcript import Transcript, Turn, Utterance
from asrun.formats.carry_over.word_edges import TOLERANCE
from asrun.formats.span_index import SpanIndex


def talk_in(transcript: Transcript) -> Sequence[Turn | Utterance]:
    """The sentences, which know their channel, or else the turns."""
    return [sentence for sentence in transcript.segments or () if sentence.speaker] or transcript.turns or ()


def shared_time(earlier: Transcript, new: Transcript, ignored: Timeline = Timeline()) -> Counter[tuple[str, str]]:  # noqa: B008
    """The milliseconds for which each earlier speaker and each new one talk together."""
    talk = SpanIndex(talk_in(new))
    shared: dict[tuple[str, str], float] = defaultdict(float)
    for old in talk_in(earlier):
        for part in ignored.gaps(old):
            for other in talk.touching(part):
                is_shared = other.overlap(part) > min(TOLERANCE, old.duration / 2, other.duration / 2)
                channels = {getattr(span, "channel", None) for span in (old, other)} - {None}
                if old.speaker and other.speaker and len(channels) < 2 and is_shared:
                    shared[old.speaker, other.speaker] += other.overlap(part)
    return Counter({pair: round(1000 * seconds) for pair, seconds in shared.items()})


def best_labels(shared: Counter[tuple[str, str]]) -> dict[str, str]:
    """For each earlier speaker, the new one who says most of the same."""
    return {old: label for (old, label), _ in reversed(shared.most_common())}
