"""A baseline for a result file that has none, such as one of 0.2.0."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from asrun.core.spans import extent
from asrun.core.time import Span
from asrun.core.transcript import Transcript
from asrun.formats.hand_edits.baseline import Baseline, Sentence, baseline_of, checksum
from asrun.formats.hand_edits.segments import Segment


def baseline_from_checks(transcript: Transcript, document: dict[str, Any], segments: Sequence[Segment]) -> Baseline:
    """What a file without a baseline still shows of itself: each `check`, the times of its words, and gaps in `id`."""
    sentences, seen = [], set()
    for segment in sorted(segments, key=lambda one: checksum(one.text) != one.summary.check):
        words, summary = segment.sentence.words, segment.summary
        if words and (summary.check, summary.timing) not in seen:
            seen.add((summary.check, summary.timing))
            span = segment if all(segment.start <= word.middle <= segment.end for word in words) else extent(words)
            check = summary.check or checksum(segment.sentence.text)
            sentences.append(summary._replace(start=span.start, end=span.end, check=check))
    numbered = [(entry.get("id"), one) for entry, one in zip(document.get("segments") or (), segments, strict=True)]
    numbered = sorted((pair for pair in numbered if type(pair[0]) is int), key=lambda pair: pair[0])
    has_channels = any(segment.sentence.channel for segment in segments)
    for (number, one), (following, other) in pairwise([(-1, Span(0, 0)), *numbered]):
        if following > number + 1 and one.end < other.start and not has_channels:
            sentences.append(Sentence(one.end, other.start, None, None, "", ""))

    baseline, whole = baseline_of(transcript), str(document.get("text", "")).casefold()
    titles = [
        title._replace(is_quotation=title.is_quotation or story.title.rstrip("…").casefold() in whole)
        for title, story in zip(baseline.titles, transcript.stories or (), strict=False)
    ]
    labels = list(dict.fromkeys(turn.speaker for turn in transcript.turns or ()))
    talk_times = baseline.talk_times
    if len(labels) == len(talk_times):  # An entry whose name is in no turn was renamed by hand.
        missing = (label for label in labels if label not in baseline.talk_times)
        talk_times = {name if name in labels else next(missing): seconds for name, seconds in talk_times.items()}
    if all(checksum(one.text) == one.summary.check for one in segments) and len(sentences) == len(segments):
        checks = baseline.checks
    else:
        checks = baseline.checks | {"text": checksum(str(document.get("text")))}
    return Baseline(sentences, talk_times, [*titles, *baseline.titles[len(titles) :]], checks)
