from itertools import groupby, pairwise

from hypothesis import given
from hypothesis import strategies as st

from moodline.dialogue import EMOTIONS, Dialogue, Utterance
from moodline.understanding.arcs import STRONG_LINE, STRONG_RUN, find_arcs


def inferred(emotion, confidence, text="Words.", speaker="A"):
    return Utterance(
        speaker=speaker, text=text, emotion=emotion, inferred=emotion, confidence=confidence
    )


CALM = inferred("neutral", 0.95)


def arc_of(*lines):
    (person,) = find_arcs(Dialogue(utterances=list(lines)))
    return [(s.emotion, s.first, s.last, s.evidence) for s in person.arc]


def test_a_strong_line_is_a_turning_point():
    assert arc_of(CALM, inferred("anger", 0.95), CALM) == [
        ("neutral", 0, 0, [0]),
        ("anger", 1, 1, [1]),
        ("neutral", 2, 2, [2]),
    ]


def test_a_weak_line_is_neither_a_turning_point_nor_evidence_of_calm():
    assert arc_of(CALM, inferred("anger", STRONG_LINE - 0.01), CALM) == [("neutral", 0, 2, [0, 2])]


def test_two_fair_lines_in_a_row_are_a_turning_point_and_weaker_ones_are_not_cited():
    lines = [inferred("sadness", confidence) for confidence in (STRONG_RUN, 0.3, STRONG_RUN + 0.02)]
    assert arc_of(*lines) == [("sadness", 0, 2, [2, 0])]


def test_a_doubtful_line_between_feelings_is_not_reported_as_calm():
    strong = inferred("anger", 0.95)
    assert arc_of(strong, inferred("surprise", 0.4), strong) == [("anger", 0, 2, [0, 2])]


def test_a_corrected_label_counts_whatever_the_model_thought():
    line = Utterance(speaker="A", text="Fine.", emotion="anger", inferred="neutral", confidence=0.2)
    assert arc_of(CALM, line)[-1] == ("anger", 1, 1, [1])


def test_calm_is_shown_by_lines_with_content():
    content = inferred("neutral", 0.9, "The order ships on Monday and takes three days.")
    assert arc_of(inferred("neutral", 0.99, "Mm-hmm."), content)[0][3][0] == 1


def test_no_labels_give_an_empty_arc():
    assert arc_of(Utterance(text="Hallo.")) == []


SPEAKERS = st.sampled_from(["A", "B", None])


@given(st.lists(st.tuples(SPEAKERS, st.sampled_from([*EMOTIONS, None])), max_size=25))
def test_given_labels_give_exactly_their_compressed_sequence(rows):
    lines = [
        Utterance(speaker=name, text="x", emotion=label, confidence=0.1) for name, label in rows
    ]
    for person in find_arcs(Dialogue(utterances=lines)):
        labels = [label for name, label in rows if name == person.name and label]
        assert [stretch.emotion for stretch in person.arc] == [key for key, _ in groupby(labels)]


@given(st.lists(st.tuples(SPEAKERS, st.sampled_from(EMOTIONS), st.floats(0, 1)), max_size=25))
def test_stretches_cover_each_person_and_cite_their_own_matching_lines(rows):
    lines = [inferred(label, confidence, speaker=name) for name, label, confidence in rows]
    dialogue = Dialogue(utterances=lines)
    for person in find_arcs(dialogue):
        turns = dialogue.turns_by_speaker[person.name]
        assert [i for stretch in person.arc for i in stretch.indices if i in turns] == turns
        assert all(one.emotion != other.emotion for one, other in pairwise(person.arc))
        assert all(stretch.evidence for stretch in person.turning_points)
        for stretch in person.arc:
            for index in stretch.evidence:
                assert index in turns and index in stretch.indices
                assert lines[index].emotion == stretch.emotion
