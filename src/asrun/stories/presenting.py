"""Counting each speaker's speech acts: who welcomes, hands over and asks, and who is called on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from asrun.core.transcript import Utterance
from asrun.stories.wording import language_for
from asrun.text.people.claims import find_claims
from asrun.text.people.introductions import is_same_person
from asrun.text.people.mentions import Role
from asrun.text.sentences import is_question

_SHORTEST_QUESTION = 3
"""In words. "Right?" asks nothing."""


@dataclass(frozen=True)
class SpeechActs:
    """For each speaker, how often they do each thing."""

    hosts: Counter[str] = field(default_factory=Counter)
    """Welcomes the audience, names the station, or hands over to a reporter."""
    asks: Counter[str] = field(default_factory=Counter)
    """Calls on someone, or ends a turn with a question."""
    answers: Counter[str] = field(default_factory=Counter)
    reports: Counter[str] = field(default_factory=Counter)
    """Is handed to as a reporter, or signs off as one."""

    names: dict[str, str] = field(default_factory=dict)
    """The name that each gives as their own."""

    def leads(self, speaker: str) -> int:
        return self.hosts[speaker] + self.asks[speaker]

    def are_one_person(self, speaker: str, other: str) -> bool:
        return speaker in self.names and other in self.names and is_same_person(self.names[speaker], self.names[other])

    def is_contributor(self, speaker: str) -> bool:
        """Whether the speaker is there to report or to answer."""
        return self.reports[speaker] + self.answers[speaker] > 2 * self.leads(speaker)


def speech_acts(sentences: Sequence[Utterance]) -> SpeechActs:
    """The speech acts in some sentences, which are in order."""
    acts = SpeechActs()
    for sentence in sentences:
        if sentence.speaker and language_for(sentence.language).find("hosts", sentence.text):
            acts.hosts[sentence.speaker] += 1
    for one, other in pairwise(sentences):
        is_change = one.speaker != other.speaker and is_question(one.text)
        if one.speaker and other.speaker and is_change and len(one.text.split()) >= _SHORTEST_QUESTION:
            acts.asks[one.speaker] += 1
            acts.answers[other.speaker] += 1
    for claim in find_claims(sentences):
        if claim.role == Role.SELF:
            acts.names.setdefault(claim.speaker, claim.name.text)
        if claim.role in (Role.REPORTER, Role.SIGN_OFF):
            acts.reports[claim.speaker] += 1
        if claim.role in (Role.REPORTER, Role.GUEST) and claim.sentence.speaker:
            (acts.hosts if claim.role == Role.REPORTER else acts.asks)[claim.sentence.speaker] += 1
    return acts
