"""The name that a programme gives each speaker. Where the evidence conflicts, there is none."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from rapidfuzz.distance import Levenshtein

from asrun.core.transcript import Introduction, Transcript, Utterance
from asrun.text.folding import folded
from asrun.text.people.claims import Claim, find_claims, mentions_in
from asrun.text.people.mentions import Role
from asrun.text.people.names import has_given_name

_MARGIN = 1.5
"""How many times its rival's weight a name needs."""
_SAME_SPELLING = 0.75
"""The least similarity of two spellings of a surname, for either to be trusted."""
_NEARBY = 900.0
"""Seconds within which a part of a name is taken to mean the whole name."""
_IN_PERSON = (Role.THANKS, Role.ADDRESS)


@dataclass(frozen=True)
class _Candidate:
    """The likeliest name of one speaker."""

    speaker: str
    name: str
    weight: float
    claim: Claim
    """The strongest that spells the name this way."""


def with_introductions(result: Transcript) -> Transcript:
    """The result with each speaker's `introduced_as` and `introduction` read from its sentences."""
    if not result.speakers or result.segments is None:
        return result
    programmes = defaultdict(list)
    for sentence in sorted(result.segments, key=attrgetter("start")):
        programmes[sentence.channel].append(sentence)
    candidates = {one.speaker: one for sentences in programmes.values() for one in _candidates(sentences)}
    speakers = []
    for speaker in result.speakers:
        name = introduction = None
        if candidate := candidates.get(speaker.name):
            sentence = candidate.claim.sentence
            name, introduction = candidate.name, Introduction(sentence.start, sentence.end, sentence.text)
        speakers.append(replace(speaker, introduced_as=name, introduction=introduction))
    return replace(result, speakers=tuple(speakers))


def _candidates(sentences: Sequence[Utterance]) -> list[_Candidate]:
    index, claims = _NameIndex(sentences), defaultdict(list)
    for claim in find_claims(sentences):
        if name := index.whole_name(claim):
            claims[claim.speaker].append(replace(claim, name=replace(claim.name, text=name)))
    best = (_best_candidate(own, index) for own in claims.values())
    by_surname = defaultdict(list)
    for candidate in filter(None, best):
        by_surname[_parts(candidate.name)[-1]].append(candidate)
    adjacent = {frozenset((one.speaker, other.speaker)) for one, other in pairwise(sentences)}
    candidates = []
    for rivals in by_surname.values():
        kept = [candidate for candidate in rivals if _beats_rivals(candidate, rivals, adjacent)]
        for candidate in kept:  # One person's labels get one spelling, so that naming them merges them.
            spellings = [other.name for other in kept if is_same_person(candidate.name, other.name)]
            candidates.append(replace(candidate, name=_spelling(spellings) or candidate.name))
    return candidates


def _beats_rivals(candidate: _Candidate, rivals: Iterable[_Candidate], adjacent: set[frozenset[str | None]]) -> bool:
    """Whether a candidate is kept, though others have the same surname. One person may have been given two labels."""
    for other in rivals:
        are_both_own = candidate.claim.is_own and other.claim.is_own
        if other is candidate or not is_same_person(candidate.name, other.name) or are_both_own:
            continue
        if other.weight * _MARGIN <= candidate.weight:
            continue
        # Two who speak in turn are two people, and a slight claim is more likely wrong than a label split.
        is_slight = candidate.claim.role in (Role.SUBJECT, *_IN_PERSON)
        if is_slight or frozenset((candidate.speaker, other.speaker)) in adjacent:
            return False
    return True


def _best_candidate(claims: Sequence[Claim], index: "_NameIndex") -> _Candidate | None:
    people: list[list[Claim]] = []
    for claim in claims:
        same = next((own for own in people if is_same_person(own[0].name.text, claim.name.text)), None)
        if same is None:
            people.append(same := [])
        same.append(claim)

    def weight(own: Sequence[Claim]) -> float:
        # People do not talk of themselves by name, though a label may hold a sentence of someone else's.
        if index.talks_of(own[0].speaker, own[0].name.text):
            return sum(claim.weight for claim in own if claim.is_own and claim.role != Role.THIS_IS) / 2
        return sum(claim.weight for claim in own)

    first, *others = sorted(people, key=weight, reverse=True)
    if not weight(first) or (others and weight(first) < _MARGIN * weight(others[0])):
        return None
    name = _spelling([claim.name.text for claim in first])
    if name is None:
        return None
    claim = max((claim for claim in first if claim.name.text == name), key=attrgetter("weight"))
    return _Candidate(claim.speaker, name, weight(first), claim)


def _spelling(names: Sequence[str]) -> str | None:
    """The commonest spelling of one person's name, or None if the recogniser could not settle on a surname."""
    names = [name for name in names if " " in name] or names
    surnames = Counter(_parts(name)[-1] for name in names)
    (surname, count), *others = surnames.most_common()
    if any(count == rival and _similarity(surname, other) < _SAME_SPELLING for other, rival in others):
        return None
    counts = Counter(names)
    return max(counts, key=lambda name: (surnames[_parts(name)[-1]], has_given_name(name), counts[name]))


def is_same_person(one: str, other: str) -> bool:
    """Whether two names could be one, with either part misheard or left out."""
    first, second = _parts(one), _parts(other)
    if len(first) == 1 or len(second) == 1:
        return bool({*first} & {*second})
    given, surname = _similarity(first[0], second[0]), _similarity(first[-1], second[-1])
    are_relatives = given < 0.5 and has_given_name(one) and has_given_name(other)
    return given + surname >= 1.15 and not are_relatives


def _parts(name: str) -> list[str]:
    return folded(name.replace("'", "").replace("’", "")).split() or [name]


def _similarity(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(one, other)


class _NameIndex:
    """Everyone who is named in a programme, and by whom."""

    def __init__(self, sentences: Sequence[Utterance]) -> None:
        self._whole: dict[tuple[int, str], list[tuple[float, str]]] = defaultdict(list)
        """When each whole name was said, under (0, its first word) and (-1, its last)."""
        self._talked_of: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        for sentence in sentences:
            for mention in mentions_in(sentence):
                name, parts = mention.name, _parts(mention.name.text)
                if name.is_full and (name.is_personal or mention.role):
                    for end in (0, -1):
                        self._whole[end, parts[end]].append((sentence.start, name.text))
                if mention.role not in (Role.SELF, Role.THIS_IS, Role.SIGN_OFF):
                    self._talked_of[sentence.speaker, parts[-1]].add(name.text)

    def talks_of(self, speaker: str, name: str) -> bool:
        return any(is_same_person(name, other) for other in self._talked_of.get((speaker, _parts(name)[-1]), ()))

    def whole_name(self, claim: Claim) -> str | None:
        """The claim's name, completed from a sentence nearby. None where one word alone shows too little."""
        name, time = claim.name, claim.sentence.start
        if name.is_full:
            return name.text
        is_surname = name.title is not None or claim.role in (Role.QUOTED, Role.SUBJECT)
        is_surname = is_surname and name.title not in ("sir", "dame")
        said = self._whole.get((-1 if is_surname else 0, _parts(name.text)[0]), [])
        nearby = [text for _, text in said[bisect_left(said, (time - _NEARBY,)) : bisect_left(said, (time + _NEARBY,))]]
        if nearby and all(is_same_person(nearby[0], other) for other in nearby):
            return _spelling(nearby)
        return name.text if name.title or claim.role == Role.SELF else None
