"""Character ranges of the writing systems that need special handling, and splitting text into tokens."""

import re

KANA, HAN, HANGUL = "\u3040-\u30ff\uff66-\uff9f", "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff", "\uac00-\ud7af"
UNSPACED_LETTERS = f"{KANA}{HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Chinese, Japanese, Thai, Lao, Burmese and Khmer put no space between words. These are ranges for a pattern."""

UNSPACED_LETTER = re.compile(f"[{UNSPACED_LETTERS}]")
UNSPACED = re.compile(f"[{UNSPACED_LETTERS}\u3000-\u303f\uff00-\uff65]")
"""A letter or punctuation mark of a script that puts no space between words."""
TOKEN = re.compile(rf"\s*(?:{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S)+)")
"""A word, or one character of those scripts, with the space before it."""
