"""Finding faces that look at the camera, with the cascade that comes with scikit-image."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from PIL.Image import Image
from skimage.data import lbp_frontal_face_cascade_filename
from skimage.feature import Cascade

from moodline.media.excerpts import Abstentions, Excerpt
from moodline.media.video import pictures

_SMALLEST = 36
_BACKGROUND = 0.5
_AGREEING_WINDOWS = 8


def speaker_faces(
    excerpts: list[Excerpt], skipped: Abstentions
) -> Iterator[tuple[int, list[Image]]]:
    """Each excerpt's index and the one face in its frames, or no faces where there is doubt."""
    for index, frames in pictures(excerpts):
        found = list(filter(None, map(find_faces, frames)))
        if any(len(faces) > 1 for faces in found):
            skipped["several faces are in view"] += 1
            found = []
        elif len(found) * 2 <= len(frames):
            skipped["no face looks toward the camera"] += 1
            found = []
        yield index, [face for (face,) in found]


def find_faces(image: Image) -> list[Image]:
    """The faces in a picture, less those much smaller than the largest."""
    side = min(image.size)
    if side < _SMALLEST:
        return []
    boxes = _cascade().detect_multi_scale(
        np.asarray(image.convert("L")),
        scale_factor=1.15,
        step_ratio=1,
        min_size=(_SMALLEST, _SMALLEST),
        max_size=(side, side),
        min_neighbor_number=_AGREEING_WINDOWS,
    )
    faces = [image.crop((b["c"], b["r"], b["c"] + b["width"], b["r"] + b["height"])) for b in boxes]
    largest = max((face.width for face in faces), default=0)
    return [face for face in faces if face.width > _BACKGROUND * largest]


@cache
def _cascade() -> Cascade:
    return Cascade(lbp_frontal_face_cascade_filename())  # type: ignore[no-untyped-call]
