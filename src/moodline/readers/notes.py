"""Wording shared by the readers' notes and errors."""

from collections.abc import Iterable


def quote(text: str, width: int = 60) -> str:
    """A piece of the input, short and on one line."""
    text = " ".join(text[: width * 4].split())
    return f"“{text if len(text) <= width else text[: width - 1] + '…'}”"


def listing(texts: Iterable[str], most: int = 4) -> str:
    distinct = list(dict.fromkeys(texts))
    shown = ", ".join(quote(text) for text in distinct[:most])
    return shown if len(distinct) <= most else f"{shown} and {len(distinct) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def passed_over(lines: list[str]) -> list[str]:
    """The note, if one is needed, on lines that were not taken as speech."""
    if not lines:
        return []
    return [f"{counted(len(lines), 'line')} not taken as speech: {listing(lines)}."]
