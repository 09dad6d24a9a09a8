"""Making the headings that were changed in a document into stories' titles."""

from collections.abc import Collection, Iterator, Sequence

from asrun.core.corrections import Correction
from asrun.core.transcript import Transcript
from asrun.formats.clock import clock
from asrun.formats.corrections.editor import Editor
from asrun.formats.outline import KEYWORDS_LABEL
from asrun.formats.readers.block import Block
from asrun.formats.round_trip.history import title_check
from asrun.formats.span_index import SpanIndex
from asrun.formats.words import one_line


def headings_in(blocks: Sequence[Block]) -> Iterator[tuple[str, float]]:
    """Each story's heading, with the time of the paragraph under it. The first block is the document's own title."""
    heading = None
    for block in blocks[1:]:
        if block.heading and not block.text.startswith(KEYWORDS_LABEL):
            heading = one_line(block.text)
        elif heading and block.start is not None:
            yield heading, block.start
            heading = None


def with_changed_titles(
    transcript: Transcript,
    blocks: Sequence[Block],
    exported: Collection[int],
    since: Sequence[Correction],
    notes: list[str],
) -> Transcript:
    """The transcript with each changed heading as its story's title. `exported` has the checksums of asrun's own."""
    changed = [(title, time) for title, time in headings_in(blocks) if title_check(title) not in exported]
    if not changed:
        return transcript
    editor, sentences = Editor(transcript), SpanIndex(transcript.segments or ())
    # A paragraph's time is rounded down, and the one that opens a story is the story's first sentence.
    stories = {int(own[0].start): story for story in transcript.stories or () if (own := sentences.centred_in(story))}
    typed = SpanIndex(record.span for record in since if record.of == "story")
    for title, time in changed:
        story = stories.get(int(time)) or next((one for one in stories.values() if abs(one.start - time) <= 1), None)
        if story and story.title == title:
            continue
        if story and not typed.best_match(story):
            editor.correct("title", story, of="story", title=title)
        else:
            reason = "that story was titled since the export" if story else "no story starts there"
            notes.append(f"The heading {title!r} at {clock(time)} is not taken, as {reason}")
    return editor.finished()
