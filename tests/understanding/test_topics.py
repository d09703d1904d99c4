import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodline.dialogue import Dialogue, Span, Utterance
from moodline.understanding.sentences import talk_of
from moodline.understanding.topics import LearnedSegmenter
from moodline.understanding.topics.titles import keyword_titles

BOILER = [
    "The boiler in the east wing broke down again on Sunday.",
    "Is it the same valve that the plumber replaced in the autumn?",
    "No, this time the pump is leaking, and the radiators are stone cold.",
    "That boiler is thirty years old, so a new pump may be money wasted.",
    "A new boiler would cost about nine thousand with the pipes.",
    "Then get the plumber to patch the pump so that we have some heating.",
]
CHOIR = [
    "Next, the choir wants to hold a concert in December.",
    "Which music are they going to sing at the concert?",
    "Mostly carols, and a short piece by Handel with the organ.",
    "The choir is short of tenors, so they are looking for more singers.",
    "They will need three rehearsals with the organist before the concert.",
    "The choir sang beautifully last year, so it should be a fine concert.",
]
GARDEN = [
    "Now, about the garden, the slugs have eaten all the lettuces.",
    "Did the tomatoes in the greenhouse survive?",
    "The tomatoes are fine, but the vegetable beds need compost and weeding.",
    "Copper tape around the beds keeps slugs off the seedlings.",
    "We could plant garlic and onions, since slugs leave those alone.",
    "Good, the garden centre has garlic bulbs and compost on offer.",
]
AGENDA = BOILER + CHOIR + GARDEN


def dialogue_of(texts, speakers=("Ines", "Tom")):
    lines = [Utterance(speaker=speakers[i % len(speakers)], text=t) for i, t in enumerate(texts)]
    return Dialogue(utterances=lines)


def starts(dialogue, granularity="normal"):
    return [topic.first for topic in LearnedSegmenter(granularity).segment(dialogue)]


def title(texts, speakers=("Ines", "Tom")):
    [only] = keyword_titles(dialogue_of(texts, speakers), [Span(first=0, last=len(texts) - 1)])
    return only


@pytest.mark.parametrize("speakers", [("Ines", "Tom"), (None,)])
def test_finds_each_item_of_an_agenda(speakers):
    assert starts(dialogue_of(AGENDA, speakers)) == [0, 6, 12]


@pytest.mark.parametrize("texts", [BOILER, CHOIR, GARDEN, ["Hello."]])
def test_one_subject_is_one_topic(texts):
    assert starts(dialogue_of(texts)) == [0]


def test_subtitles_give_the_same_topics_as_whole_lines():
    cues, first_cue = [], []
    for line in dialogue_of(AGENDA).utterances:
        first_cue.append(len(cues))
        words = line.text.split()
        for first in range(0, len(words), 3):
            cues.append(Utterance(speaker=line.speaker, text=" ".join(words[first : first + 3])))
    assert starts(Dialogue(utterances=cues)) == first_cue[::6]


def test_a_boundary_lands_on_the_nearest_start_of_a_long_turn():
    assert starts(dialogue_of([" ".join(part) for part in (BOILER, CHOIR, GARDEN)])) == [0, 1, 2]


def test_granularity_orders_the_number_of_topics():
    dialogue = dialogue_of(AGENDA * 6)
    coarse, normal, fine = (len(starts(dialogue, each)) for each in ("coarse", "normal", "fine"))
    assert coarse < normal < fine


def test_sentences_drop_transcribers_marks_and_stutters():
    talk = talk_of(dialogue_of(["Um , I 'm {disfmarker} the the T_V_ [laughs] guy . Dr. Lee?"]))
    assert [(each.text, each.question) for each in talk.sentences] == [
        ("i'm the tv guy", False),
        ("dr lee", True),
    ]


def test_an_edited_dialogue_is_read_again():
    dialogue = dialogue_of(["We need a boiler."])
    talk_of(dialogue)
    dialogue.utterances[0].text = "We need a choir."
    assert talk_of(dialogue).sentences[0].text == "we need a choir"


times = st.none() | st.floats(0, 1e9)
utterances = st.builds(
    Utterance,
    speaker=st.none() | st.text(max_size=3),
    text=st.sampled_from([*AGENDA, "", "Mm-hmm.", "ok " * 60, "会议开始了。" * 9]) | st.text(),
    start=times,
    end=times,
)


@settings(max_examples=60)
@given(st.lists(utterances, min_size=1, max_size=30))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_topics_cover_any_dialogue_and_each_has_a_title(lines):
    dialogue = Dialogue(utterances=lines)
    topics = LearnedSegmenter("fine").segment(dialogue)
    assert [index for topic in topics for index in topic.indices] == list(range(len(lines)))
    titles = keyword_titles(dialogue, topics)
    assert len(titles) == len(topics)
    assert all(0 < len(each.strip()) <= 60 for each in titles)


def test_titles_name_what_sets_each_topic_apart():
    spans = [Span(first=first, last=first + 5) for first in (0, 6, 12)]
    titles = keyword_titles(dialogue_of(AGENDA), spans)
    for subject, each in zip(("boiler", "choir", "slugs"), titles, strict=True):
        assert subject in each.lower()


def test_titles_leave_out_fillers_and_speakers():
    texts = ["Um, yeah, Ines, the, the thing with the invoice, you know.", "Uh, okay, Tom, Tom."]
    assert title(texts) == "Invoice"


def test_a_word_of_a_role_can_still_be_a_subject():
    texts = ["The marketing budget is gone.", "Ask the expert about the marketing budget."]
    assert title(texts, ("Marketing Expert", "Tom")) == "Marketing budget"


def test_titles_keep_the_case_of_acronyms():
    assert title(["The API is down.", "Which API?"]) == "API"


def test_a_topic_that_names_nothing_is_quoted():
    assert title(["Okay.", "Yes, I will."]) == "“Yes, I will.”"
