"""How each emotion looks, in every format. Shape and direction say what colour says."""

from typing import NamedTuple

from moodline.dialogue import Emotion, Utterance

DOUBTFUL_BELOW = 0.6


class Look(NamedTuple):
    glyph: str
    marker: str
    """The same shape in matplotlib."""
    light: str
    dark: str
    top: float
    bottom: float
    """`top` and `bottom` bound a bar in its lane, from 1 to -1: pleasant feelings rise."""

    @property
    def rise(self) -> int:
        """1 for a pleasant feeling, -1 for an unpleasant one, and otherwise 0."""
        return (self.top > -self.bottom) - (self.top < -self.bottom)


# After the Okabe-Ito palette, which colour-blind readers can tell apart.
LOOKS: dict[Emotion, Look] = {
    "excited": Look("★", "*", "#3fa9e0", "#7cc8f2", 1.0, -0.13),
    "happiness": Look("●", "o", "#009670", "#2fbf94", 0.62, -0.13),
    "surprise": Look("◆", "D", "#c267a0", "#e094c2", 0.5, -0.5),
    "neutral": Look("─", "_", "#a9afb8", "#69717d", 0.13, -0.13),
    "sadness": Look("▼", "v", "#34509e", "#7189e8", 0.13, -0.46),
    "frustration": Look("■", "s", "#e09400", "#f0b03a", 0.13, -0.72),
    "anger": Look("✕", "X", "#bd3a0c", "#f26a42", 0.13, -1.0),
}


def is_doubtful(utterance: Utterance) -> bool:
    return utterance.certainty < DOUBTFUL_BELOW
