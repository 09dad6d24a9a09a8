"""A story's title: a whole phrase from near its start that holds most of what sets it apart, in its own words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from asrun.core.transcript import Utterance
from asrun.stories.wording import Language, language_for
from asrun.text.people.mentions import find_mentions
from asrun.text.scripts import UNSPACED_LETTER, UNSPACED_LETTERS

WIDEST, _USUAL_WIDEST = 90, 70
"""In columns: a character of an unspaced script counts as two."""
_SENTENCES_READ = 12
_LEAST_READABLE = 0.15
_FULL_WORDS = 5
"""A phrase of fewer words says too little."""
_PIECE = re.compile(rf"\s*(?:[{UNSPACED_LETTERS}][^\w\s]*|[^\s{UNSPACED_LETTERS}]+)")
_STOPS = ",.;:!?…，。；：！？、—–"
_TRAILING = ",.;:!…，。；：！、—– "
_INITIALS = re.compile(r"\b(?:\w\.){2,}$|\b(?:[A-Z]|Mrs?|Ms|Dr|St|Sen|Rep|Gov|Gen)\.$")


def choose_title(sentences: Sequence[Utterance], weights: Mapping[str, float], keywords: Sequence[str]) -> str:
    """The best phrase. Where no whole one fits, the first keyword, or else the story's opening."""
    best, title = 0.0, keywords[0] if keywords else sentences[0].text
    for rank, sentence in enumerate(sentences[:_SENTENCES_READ]):
        language = language_for(sentence.language)
        prominence = max(0.3**rank, 0.12)  # News puts its point first; talk may come to it late.
        if prominence * _weight(sentence.text, language, weights) > best:
            for phrase, fluency in _phrases(sentence, language):
                quality = fluency * _readability(phrase, language)
                score = prominence * quality * _weight(phrase, language, weights)
                if quality >= _LEAST_READABLE and score > best:
                    best, title = score, phrase
    if _columns(title) > WIDEST:
        title = title[: (WIDEST // 2 if UNSPACED_LETTER.search(title) else WIDEST) - 1] + "…"
    return title[:1].upper() + title[1:]


def _columns(text: str) -> int:
    return len(text) + len(UNSPACED_LETTER.findall(text))


def _weight(text: str, language: Language, weights: Mapping[str, float]) -> float:
    """How much of the subject a text names. It grows slowly, so that a whole phrase beats a longer, broken one."""
    specific = " ".join(word for word in text.split() if not language.is_word("vague", word))
    return float((0.1 + sum(weights.get(term, 0) for term in set(language.terms(specific)))) ** 0.6)


def _readability(phrase: str, language: Language) -> float:
    """How well a phrase stands alone in print, from 0 to 1."""
    words = phrase.lower().split()
    is_disfluent = len(words) > 1 and any(one == other or one in ("uh", "um") for one, other in pairwise([*words, ""]))
    faults = (
        (0.1, is_disfluent),
        (0.4, language.find("continues", phrase) or language.find("greets", phrase)),
        (0.4, language.find("refers", phrase)),
        (0.1, language.find("identifies", phrase)),
        (0.8, _columns(phrase) > _USUAL_WIDEST),
        (0.5, language.find("extends", phrase)),
        (0.4, not language.terms(" ".join(word for word in phrase.split() if not word[0].isupper()))),
        (0.3, language.find("personal", phrase)),
        (0.15, language.find("unfinished", phrase)),
        (0.3, phrase.count('"') % 2 or phrase.count("“") != phrase.count("”")),
    )
    readability = min((len(words) + len(UNSPACED_LETTER.findall(phrase)) / 2) / _FULL_WORDS, 1)
    for factor, applies in faults:
        readability *= factor if applies else 1
    return readability


def _phrases(sentence: Utterance, language: Language) -> Iterator[tuple[str, float]]:
    """Runs of words that fit, from where a clause can start to where one can end, with how well each reads."""
    text = sentence.text
    for start, opening in _openings(sentence, language).items():
        for phrase, ending, is_clause in _endings(_PIECE.findall(text[start : start + 2 * WIDEST]), language):
            # A sentence's subject can be a title, but a phrase after a comma only describes something else.
            yield phrase, opening * ending * (1 if is_clause else 0.6 if opening == 1 else 0.2)


def _openings(sentence: Utterance, language: Language) -> dict[int, float]:
    """Where in the sentence a title may start, and how well."""
    text, start = sentence.text, 0
    for kind in ("announces", "filler"):
        found = language.find(kind, text[start:])
        rest = text[start + found.end() :].lstrip(_STOPS + " ") if found else ""
        if found and language.terms(rest) and not language.terms(found[0])[1:] and not language.find("verb", rest):
            start = len(text) - len(rest)
    openings = {start: 1.0}
    pieces = _PIECE.findall(text)
    for piece, end in zip(pieces[:-1], accumulate(map(len, pieces)), strict=False):
        if end > start and _ends_clause(piece) and _opens_clause(text[end:], language):
            # A short opening is a place or a time, and the point comes after it.
            openings[end] = 0.9 if end - start < _USUAL_WIDEST / 2 else 0.5
    if (found := language.find("attribution", text)) and _opens_clause(text[found.end() :], language):
        openings.setdefault(found.end(), 0.8)
    for name in (mention.name for mention in find_mentions(text, sentence.language)):
        # An office can take up most of a title.
        if name.title and name.is_full and (known := openings.get(name.start) or openings.get(name.start - 1)):
            openings.setdefault(text.index(name.text, name.start), known)
    return openings


def _endings(pieces: Sequence[str], language: Language) -> Iterator[tuple[str, float, bool]]:
    """The phrases that start with these words, how well each ends, and whether it has a verb."""
    phrase, has_verb, awaits_verb = "", "verb" not in language.phrases, False
    for index, piece in enumerate(pieces):
        phrase, rest = phrase + piece, "".join(pieces[index + 1 : index + 4])
        bare = phrase.strip() if _INITIALS.search(phrase) else phrase.strip().rstrip(_TRAILING)
        if _columns(bare) > WIDEST:
            return
        is_verb = index > 0 and language.is_word("verb", piece)
        if language.is_word("embeds", piece):
            awaits_verb = True
        elif is_verb:
            has_verb, awaits_verb = has_verb or not awaits_verb, False
        if not rest or _ends_clause(piece):
            ending = 1.0
        elif is_verb and not language.is_word("dangles", pieces[index - 1]):
            continue  # "The council approved", with its object still to come.
        elif language.find("joins", rest):
            ending = 0.9
        elif language.find("extends", rest):
            ending = 0.3 if is_verb or piece.endswith("ing") or phrase.endswith(f" to{piece}") else 0.7
        else:
            continue
        if any(map(str.isalnum, bare)) and not (rest and _dangles(piece, language)):
            yield bare, ending * (0.1 if awaits_verb else 1), has_verb


def _opens_clause(text: str, language: Language) -> bool:
    is_tied = any(language.find(kind, text) for kind in ("joins", "extends", "verb", "filler"))
    return not (is_tied or re.match(r" ?(?:[a-z]+ing\b|[,;:])", text))


def _ends_clause(piece: str) -> bool:
    return piece[-1] in _STOPS and not _INITIALS.search(piece)


def _dangles(piece: str, language: Language) -> bool:
    if "dangles" in language.phrases:
        return language.is_word("dangles", piece)
    return not _ends_clause(piece) and piece.strip().lower() in language.function_words
