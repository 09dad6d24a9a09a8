"""What sets each story apart from the others: the weights of its terms, and its keywords."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, groupby, pairwise, takewhile
from math import log

from asrun.core.transcript import Utterance
from asrun.stories.wording import Language, language_for
from asrun.text.people.mentions import Role, find_mentions
from asrun.text.scripts import UNSPACED_LETTER, UNSPACED_LETTERS

MOST_KEYWORDS = 5
_WORD = re.compile(rf"[{UNSPACED_LETTERS}]+|(?:\w\.){{2,}}|(?:[\w\u0900-\u0963\u0966-\u0dff]|(?<=\w)[-'’](?=\w))+")
_BREAK = re.compile(r"['’]s\b|[,;:!?()\"“”—–]|(?<=\w\w)\. ")
_ELIDED = re.compile(r"^(?:[dlLjnsmc]|qu|dell|all|nell)['’](?=\w)")
_LONGEST_NAME, _LONGEST_UNSPACED = 4, 4
"""In words, and in characters."""
_STAFF = (Role.SELF, Role.THIS_IS, Role.SIGN_OFF, Role.REPORTER, Role.THANKS)
_IN_LEAD, _NAME = 2.0, 1.3
"""How much more a phrase counts for being in the first sentence, or capitalised."""


def term_weights(stories: Sequence[Counter[str]]) -> list[dict[str, float]]:
    """For each story, the TF-IDF of its terms."""
    spread = Counter(term for story in stories for term in story)
    return [
        {term: (1 + log(count)) * log(1 + len(stories) / spread[term]) for term, count in story.items()}
        for story in stories
    ]


def choose_keywords(sentences: Sequence[Utterance], weights: Mapping[str, float]) -> tuple[str, ...]:
    """The story's most distinctive names, words and repeated phrases, as it spells them. No two share a term."""
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    in_lead = set()
    for rank, sentence in enumerate(sentences):
        language = language_for(sentence.language)
        for phrase in _candidates(sentence, language):
            if terms := tuple(language.terms(phrase)):
                spellings[terms][phrase] += 1
                in_lead |= {terms} if rank == 0 else set()
    scored = []
    for terms, counts in spellings.items():
        phrase = counts.most_common(1)[0][0]
        is_name = phrase[0].isupper()
        if counts.total() > 1 or is_name or (len(terms) == 1 and not UNSPACED_LETTER.match(phrase)):
            weight = max(weights.get(term, 0) for term in terms) * (1 + 0.15 * min(len(terms) - 1, 2))
            bonus = (_IN_LEAD if terms in in_lead else 1) * (_NAME if is_name else 1)
            scored.append((weight * bonus * (1 + log(counts.total())) ** 0.5, phrase, terms))
    keywords, used = list[str](), set[str]()
    for _, phrase, terms in sorted(scored, key=lambda entry: -entry[0]):
        if len(keywords) < MOST_KEYWORDS and used.isdisjoint(terms):
            keywords.append(phrase)
            used.update(terms)
    return tuple(keywords)


def _candidates(sentence: Utterance, language: Language) -> Iterator[str]:
    """People, other runs of capitalised words, and content words alone and in pairs."""
    text = sentence.text
    for mention in reversed(find_mentions(text, sentence.language)):
        if (name := mention.name).is_personal:
            yield from [] if mention.role in _STAFF else [name.text]
            text = f"{text[: name.start]},{text[name.end :]}"
    for index, words in enumerate(_unbroken(text)):
        for is_capitalised, grouped in groupby(enumerate(words), lambda item: item[1][0].isupper()):
            places, run = zip(*grouped, strict=True)
            if not is_capitalised:
                yield from _common_phrases(run, language)
                continue
            # The capital of a sentence's first word shows nothing.
            is_opening = index == places[0] == 0 and not run[0][1:].isupper()
            is_common = is_opening and (len(run) == 1 or not language.terms(run[0]))
            proper = list(dropwhile(lambda word: _is_vague(word, language), run[is_common:]))
            if 0 < len(proper) <= _LONGEST_NAME:
                yield " ".join(takewhile(lambda word: not language.is_word("vague", word), proper))


def _unbroken(text: str) -> Iterator[list[str]]:
    """The runs of words that only spaces part. A possessive ends one, and an elided article is dropped."""
    for stretch in _BREAK.split(text):
        yield [_ELIDED.sub("", word) for word in _WORD.findall(stretch)]


def _common_phrases(words: Sequence[str], language: Language) -> Iterator[str]:
    for word, following in pairwise([*words, ""]):
        if UNSPACED_LETTER.match(word):
            sizes = range(2, _LONGEST_UNSPACED + 1)
            parts = (word[first : first + size] for size in sizes for first in range(len(word) - size + 1))
            yield from (part for part in parts if not {part[0], part[-1]} & language.function_words)
        elif not _is_vague(word, language):
            yield from [word] if _is_vague(following, language) else [word, f"{word} {following}"]


def _is_vague(word: str, language: Language) -> bool:
    """Whether a word says nothing of a subject. The stop list has the first words of many names, such as "New"."""
    if word[:1].isupper() and "dangles" in language.phrases:
        return any(language.is_word(kind, word) for kind in ("vague", "dangles", "joins")) and word != "US"
    return not language.terms(word) or language.is_word("vague", word)
