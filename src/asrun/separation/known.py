"""What learning need not save: the libraries' music and spots, and the pieces that it has just found."""

import numpy as np

from asrun.core.audio import Audio
from asrun.core.time import Span, Timeline
from asrun.separation.guard import FindSpeech
from asrun.separation.index import Candidate, build_index, look_up, track_entries, votes_needed
from asrun.separation.landmarks import Integers, Landmarks
from asrun.separation.matches import Tracks, find_matches
from asrun.separation.repeats import Episodes
from asrun.separation.spots import find_plays
from asrun.separation.varispeed import varispeed_plays

_MUSIC_CONTEXT, _SPOT_CONTEXT = 1.0, 30.0  # Seconds. A spot counts only if enough of it is seen.
_LONGEST_MASKING = 3.0


class _FoundTracks:
    """The pieces found so far, as a library in memory."""

    def __init__(self) -> None:
        self._tracks: list[Audio] = []
        self._entries: list[Integers] = []
        self._table: Integers = np.empty(0, np.int64)

    def add(self, sound: Audio) -> None:
        self._tracks.append(Audio(sound.samples))
        self._entries.append(track_entries(self._tracks[-1]))
        self._table = build_index(self._entries)

    def look_up(self, query: Landmarks) -> list[Candidate]:
        return look_up(self._table, query, votes_needed(self._table))

    def audio(self, track: int) -> Audio:
        return self._tracks[track]


class Known:
    """The music and spots of the libraries, and those found so far."""

    def __init__(self, music: Tracks | None, spots: Tracks | None, find_speech: FindSpeech) -> None:
        self._new_music, self._new_spots = _FoundTracks(), _FoundTracks()
        self._music = [tracks for tracks in (music, self._new_music) if tracks]
        self._spots = [tracks for tracks in (spots, self._new_spots) if tracks]
        self._find_speech = find_speech

    def add(self, sound: Audio, is_spot: bool) -> None:
        (self._new_spots if is_spot else self._new_music).add(sound)

    def music_in(self, episodes: Episodes, span: Span) -> Timeline:
        """Where known music plays in `span`."""
        sound, found = episodes.audio.read(span.padded(_MUSIC_CONTEXT)), Timeline()
        for tracks in self._music:
            found |= Timeline(part for match in find_matches(sound, tracks) for part in match.timeline)
            for _, timeline in varispeed_plays(sound, tracks, found.gaps(span), episodes.speech):
                found |= timeline
        return Timeline(found, bridging=_LONGEST_MASKING).within(span)

    def spoken_music_in(self, episodes: Episodes, span: Span) -> Timeline:
        """Where known music with words of its own plays in `span`, such as a voiced ident."""
        sound = episodes.audio.read(span)
        return Timeline(
            part
            for tracks in self._music
            for match in find_matches(sound, tracks)
            if self._find_speech(tracks.audio(match.track))
            for part in match.timeline
        )

    def spots_in(self, episodes: Episodes, span: Span) -> Timeline:
        """Where known spots play in `span`."""
        sound = episodes.audio.read(span.padded(_SPOT_CONTEXT))
        plays = (play for spots in self._spots for play in find_plays(sound, spots, self._find_speech))
        return Timeline(plays).within(span)
