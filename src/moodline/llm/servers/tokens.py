"""Bounds on a text's token count, for models whose tokenizer is out of reach."""

import re

# Few tokenizers need more tokens than this finds pieces.
_SMALL_PIECES = re.compile(r"\b[a-z]{1,4}|[A-Za-z][a-z]{0,2}|\n|\s(?=[\s\d])|\S")
_OFTEN_SPLIT = re.compile("[\u00c0-\u024f\u0800-\U0010ffff]")
# No token spans two words. Scripts from U+2E80 up put no space between them.
_LARGE_PIECES = re.compile(r"[\u2e80-\ud7ff]{1,4}|[^\s\u2e80-\ud7ff]+")


def most_tokens(text: str) -> int:
    return len(_SMALL_PIECES.findall(text)) + len(_OFTEN_SPLIT.findall(text))


def fewest_tokens(text: str) -> int:
    return len(_LARGE_PIECES.findall(text))
