"""Bounds on a text's token count, for models whose tokenizer is out of reach."""

import re

# Few tokenizers need more tokens than this finds pieces.
_SMALL_PIECES = re.compile(r"[a-z]{1,4}|[A-Z][a-z]{0,2}|\n|\s(?=[\s\d])|\S")
# No token spans two words. Scripts from U+2E80 up put no space between them.
_LARGE_PIECES = re.compile(r"[\u2e80-\ud7ff]{1,4}|[^\s\u2e80-\ud7ff]+")


def most_tokens(text: str) -> int:
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(_SMALL_PIECES.findall(text)) + extra_bytes // 4


def fewest_tokens(text: str) -> int:
    return len(_LARGE_PIECES.findall(text))
