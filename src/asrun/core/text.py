"""What several stages need to know of writing systems."""

KANA, HAN, HANGUL = "\u3040-\u30ff\uff66-\uff9f", "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff", "\uac00-\ud7af"
UNSPACED_LETTERS = f"{KANA}{HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Chinese, Japanese, Thai, Lao, Burmese and Khmer put no space between words. These are ranges for a pattern."""

CLOSERS = "\"'”’»)]」』）"
_FULL_STOPS = tuple(".?!…。？！؟।۔")


def ends_sentence(text: str) -> bool:
    """Whether the last mark, but for quotes and brackets, is one that can end a sentence."""
    return text.rstrip().rstrip(CLOSERS).endswith(_FULL_STOPS)
