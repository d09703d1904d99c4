"""What hints that a sentence opens a topic. Distances are in words, never in utterances."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from moodline.understanding.embeddings import Floats, unit_length
from moodline.understanding.sentences import Talk

_SPEAKER_SLOTS = 24


def usual_length(total_words: int) -> float:
    """How many words a topic tends to have: about 45 in a short chat, 750 in a meeting."""
    return float(np.clip(0.7 * total_words**0.8, 40, 1200))


def boundary_features(talk: Talk, cues: Floats, projection: Floats) -> Floats:
    """One row per sentence, describing the gap in front of it."""
    scale = usual_length(talk.total)
    columns = [
        *_position(talk, scale),
        *_cohesion(talk, scale, projection),
        *_word_chains(talk, scale),
        *_cue_context(talk, scale, cues),
        *_speakers(talk, scale, cues),
        *_timing(talk),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _shifted(values: Floats, steps: int) -> Floats:
    """Each sentence's neighbour's value, with the ends repeated."""
    return values[np.clip(np.arange(len(values)) + steps, 0, len(values) - 1)]


def _means_around(talk: Talk, values: Floats, words: float) -> tuple[Floats, Floats]:
    """Means over the words before and after each sentence's start."""
    lengths = talk.lengths.astype(np.float32)
    sums = talk.sums_around(np.stack([values * lengths, lengths], axis=1), words)
    before, after = (side[:, 0] / np.maximum(side[:, 1], 1) for side in sums)
    return before, after


def _prominence(talk: Talk, values: Floats, words: float) -> Floats:
    """How far a value stands above those around it."""
    before, after = _means_around(talk, values, words)
    return values - (before + after) / 2


def _standardized(talk: Talk, values: Floats) -> Floats:
    """Values against the rest of the dialogue's, as some talk keeps to close subjects."""
    weights = talk.lengths * (talk.starts > 0) + 1e-6
    centred = values - np.average(values, weights=weights)
    scores: Floats = centred / np.sqrt(np.average(centred**2, weights=weights) + 1e-3)
    return scores


def _position(talk: Talk, scale: float) -> Iterator[Floats]:
    yield np.full(len(talk), np.log(scale), np.float32)
    for distance in (talk.starts, talk.total - talk.starts):
        for reach in (20, scale / 4, scale):
            yield np.exp(-distance / reach)
    lengths = np.log(talk.lengths).astype(np.float32)
    questions = np.array([sentence.question for sentence in talk.sentences], np.float32)
    for values in (lengths, questions):
        yield from (_shifted(values, steps) for steps in (-1, 0, 1))
        yield from _means_around(talk, values, scale / 8)


def _cohesion(talk: Talk, scale: float, projection: Floats) -> Iterator[Floats]:
    """How alike the talk is on the two sides of the gap, at several widths."""
    weights = np.minimum(talk.lengths - 0.9, 12).astype(np.float32)[:, None]
    vectors = talk.vectors @ projection
    mean = (vectors * weights).sum(axis=0) / weights.sum()
    # Taking away the mean shows changes within a subject, but invents one in a short dialogue.
    for centre, widths in ((0, (1 / 4, 1)), (mean, (1 / 8, 1 / 4, 1 / 2, 1, 2))):
        weighted = (vectors - centre) * weights
        own = unit_length(weighted)
        for width in widths:
            before, after = map(unit_length, talk.sums_around(weighted, scale * width))
            alike = np.einsum("ij,ij->i", before, after)
            yield alike
            yield _prominence(talk, alike, scale * width / 2)
            yield _standardized(talk, alike)
            if width == 1:
                following = after - own * np.einsum("ij,ij->i", own, after)[:, None] / 4
                yield np.einsum("ij,ij->i", own, before)
                yield np.einsum("ij,ij->i", own, following)
                yield np.einsum("ij,ij->i", _shifted(own, -1), after)
                yield np.einsum("ij,ij->i", _shifted(own, -1), before)


def _word_chains(talk: Talk, scale: float) -> Iterator[Floats]:
    """How many repetitions of rarer words reach across the gap. This works in any language."""
    counts = Counter(word[:6] for sentence in talk.sentences for word in sentence.words)
    latest: dict[str, int] = {}
    links = []
    for index, sentence in enumerate(talk.sentences):
        for stem in (word[:6] for word in sentence.words if len(word) > 3):
            links.append((latest.get(stem, -1), index, np.log(talk.total / counts[stem])))
            latest[stem] = index
    table = np.array(links).reshape(-1, 3)
    source, target, rarity = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
    distance = np.where(source < 0, np.inf, talk.starts[target] - talk.starts[source])
    size = len(talk) + 1
    for width in (scale / 4, scale):
        weight = rarity**2 * (distance <= width)
        steps = np.bincount(source + 1, weight, size) - np.bincount(target + 1, weight, size)
        crossing = np.maximum(np.cumsum(steps)[:-1], 0)
        crossing = np.sqrt(crossing / (crossing.mean() + 1)).astype(np.float32)
        yield crossing
        yield _prominence(talk, crossing, width / 2)
    fresh = np.bincount(target, rarity * (distance > scale), len(talk)) / talk.lengths
    fresh = (fresh / (np.average(fresh, weights=talk.lengths) + 1e-6)).astype(np.float32)
    for width in (scale / 16, scale / 4):
        yield from _means_around(talk, fresh, width)


def _cue_context(talk: Talk, scale: float, cues: Floats) -> Iterator[Floats]:
    """Wording that opens or closes a topic, here and nearby."""
    for cue in cues.T:
        yield from (_shifted(cue, steps) for steps in (-1, 0, 1))
        odds = np.exp(np.minimum(cue, 0))
        for width in (scale / 32, scale / 8, scale / 2):
            yield from (np.log(side + 1e-3) for side in _means_around(talk, odds, width))


def _speakers(talk: Talk, scale: float, cues: Floats) -> Iterator[Floats]:
    """Shifts in who has the floor, and whether this speaker is one who steers."""
    speakers = talk.speakers
    yield np.full(len(talk), 1 / (1 + speakers.max()), np.float32)
    changes = (np.diff(speakers, prepend=0) != 0).astype(np.float32)
    yield from (_shifted(changes, steps) for steps in (0, 1))
    yield from _means_around(talk, changes, scale / 4)
    known = speakers.max() > 0
    yield known * np.bincount(speakers, talk.lengths)[speakers] / talk.total
    steering = np.bincount(speakers, np.exp(np.minimum(cues[:, 0], 0)))
    yield known * (steering / steering.sum())[speakers]

    own = np.arange(len(talk)), speakers % _SPEAKER_SLOTS
    spoken = np.zeros((len(talk), _SPEAKER_SLOTS), np.float32)
    spoken[own] = talk.lengths
    for width in (scale / 8, scale / 2, scale):
        before, after = (
            known * side / np.maximum(side.sum(axis=1, keepdims=True), 1)
            for side in talk.sums_around(spoken, width)
        )
        shift = np.abs(before - after).sum(axis=1)
        yield from (shift, _prominence(talk, shift, width / 2))
        yield from (before.max(axis=1), after.max(axis=1), before[own], after[own])


def _timing(talk: Talk) -> Iterator[Floats]:
    """Silence in front of the sentence, and nearby. All zero without times."""
    pauses = np.zeros(len(talk.utterances), np.float32)
    quiet_from = None
    for index, utterance in enumerate(talk.utterances):
        if utterance.start is not None and quiet_from is not None:
            pauses[index] = min(max(utterance.start - quiet_from, 0), 20)
        if utterance.end is not None:
            quiet_from = max(utterance.end, quiet_from or 0)
    silence = pauses[talk.begins_in] * (np.diff(talk.begins_in, prepend=0) > 0)
    yield np.full(len(talk), silence.any(), np.float32)
    yield np.log1p(silence)
    for words in (15, 60):
        yield from (np.log1p(np.maximum(side, 0)) for side in talk.sums_around(silence, words))
