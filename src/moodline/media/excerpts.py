"""Which recording, and which part of it, holds each utterance's sound or its speaker's face."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from moodline.dialogue import Dialogue, Media
from moodline.errors import InputError
from moodline.media.audio import Audio, Samples, Track
from moodline.media.container import probe

_LONGEST = 300.0
_SLOWEST_WORD = 0.6
_MOST_OVERLAP = 1 / 3


@dataclass(frozen=True)
class Excerpt:
    index: int
    media: Media
    start: float
    end: float


Abstentions = Counter[str]
"""How many utterances a signal left unjudged, by reason."""


def heard(dialogue: Dialogue, skipped: Abstentions) -> list[Excerpt]:
    """The utterances that can be heard apart from other people's."""
    excerpts = _excerpts(dialogue, "sound", skipped)
    owners = {(media.path, media.channel, media.speaker) for media in dialogue.source.media}
    sharers = Counter((path, channel) for path, channel, _ in owners)
    overlaps = _overlaps(dialogue)

    def clear(excerpt: Excerpt) -> bool:
        media = excerpt.media
        own = media.speaker and not media.region and sharers[media.path, media.channel] == 1
        talked_over = overlaps[excerpt.index] > _MOST_OVERLAP * (excerpt.end - excerpt.start)
        return bool(own) or media.utterance is not None or not talked_over

    kept = list(filter(clear, excerpts))
    skipped["others talk at the same time"] += len(excerpts) - len(kept)
    return kept


def seen(dialogue: Dialogue, skipped: Abstentions) -> list[Excerpt]:
    """The utterances with a picture in which a lone face would be the speaker's."""
    excerpts = _excerpts(dialogue, "picture", skipped)
    # With one face in a shared video, nothing says whether it is talking or listening.
    alone = len(dialogue.speakers) == 1
    kept = [
        excerpt
        for excerpt in excerpts
        if excerpt.media.speaker
        or excerpt.media.utterance is not None
        or (alone and dialogue.utterances[excerpt.index].speaker)
    ]
    reason = "the video isn't tied to the speaker (--media NAME=FILE or NAME=FILE@REGION does that)"
    skipped[reason] += len(excerpts) - len(kept)
    return kept


def by_file(excerpts: list[Excerpt]) -> Iterator[tuple[Path, Iterator[Excerpt]]]:
    ordered = sorted(excerpts, key=lambda excerpt: (excerpt.media.path, excerpt.start))
    return groupby(ordered, lambda excerpt: Path(excerpt.media.path))


def sounds(excerpts: list[Excerpt]) -> Iterator[tuple[int, Samples]]:
    """Each excerpt's index and samples. Every file is decoded once."""
    for path, group in by_file(excerpts):
        with Audio(path) as audio:
            for excerpt in group:
                if (channel := excerpt.media.channel) and channel >= audio.channels:
                    raise InputError(f"{path.name} has no channel {channel}.")
                yield excerpt.index, Track(audio, channel).read(excerpt.start, excerpt.end)


def _excerpts(dialogue: Dialogue, kind: str, skipped: Abstentions) -> list[Excerpt]:
    contents = cache(lambda path: probe(Path(path)))
    usable = [media for media in dialogue.source.media if getattr(contents(media.path), kind)]
    if not usable:
        signal = "voice" if kind == "sound" else "face"
        names = " or ".join(sorted({Path(media.path).name for media in dialogue.source.media})[:3])
        cause = f"There is no {kind} in {names}" if names else "Give one with --media"
        raise InputError(f"The {signal} signal needs a recording with {kind}. {cause}.")
    clips = {media.utterance: media for media in reversed(usable)}
    whole = [media for media in usable if media.utterance is None]
    # A region narrows the picture; for sound, it marks a file that others are in too.
    whole.sort(key=lambda m: (m.speaker is None, bool(m.region) == (kind == "sound")))
    excerpts = []
    for index, line in enumerate(dialogue.utterances):
        fitting = (media for media in whole if media.speaker in (None, line.speaker))
        if clip := clips.get(index):
            excerpts.append(Excerpt(index, clip, 0, min(contents(clip.path).duration, _LONGEST)))
        elif (media := next(fitting, None)) and (times := _times(dialogue, index)):
            excerpts.append(Excerpt(index, media, *times))
        else:
            skipped["no times" if media else f"no {kind} of the speaker"] += 1
    return excerpts


def _times(dialogue: Dialogue, index: int) -> tuple[float, float] | None:
    line, *rest = dialogue.utterances[index : index + 2]
    if line.start is None:
        return None
    end = line.end
    if end is None:
        end = line.start + 1 + _SLOWEST_WORD * len(line.text.split())
        if rest and rest[0].start is not None:
            end = min(end, rest[0].start)
    return line.start, min(max(end, line.start), line.start + _LONGEST)


def _overlaps(dialogue: Dialogue) -> list[float]:
    """For each utterance, the seconds in which somebody else talks too."""
    lines = dialogue.utterances
    timed = sorted((*times, n) for n in range(len(lines)) if (times := _times(dialogue, n)))
    seconds = [0.0] * len(lines)
    running: list[tuple[float, int]] = []
    for start, end, index in timed:
        running = [(until, other) for until, other in running if until > start]
        for until, other in running:
            if lines[other].speaker != lines[index].speaker:
                seconds[index] += min(end, until) - start
                seconds[other] += min(end, until) - start
        running.append((end, index))
    return seconds
