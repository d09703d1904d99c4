import pytest

from moodline.dialogue import Dialogue, Media, Sentence, Topic, Utterance
from moodline.errors import InputError
from moodline.renaming import rename
from moodline.report import Participant, Report, Stretch


def talk(*speakers, **fields):
    lines = [Utterance(speaker=name, text="Ann, a detailed plan.") for name in speakers]
    return Report(utterances=lines, **fields)


def test_names_change_everywhere_but_in_speech():
    said = Sentence(text="Ann asked Bob.", evidence=[0])
    report = talk(
        "Ann",
        "Bob",
        topics=[Topic(title="Ann's plan", first=0, last=1, summary=[said])],
        participants=[Participant(name="Ann", summary=[said]), Participant(name="Bob")],
        summary=[said],
        decisions=[said],
        actions=[said],
    )
    report.source.media = [Media(path="a.wav", speaker="Ann")]
    swapped = rename(report, {"Ann": "Bob", "Bob": "Ann"})
    assert swapped.speakers == [person.name for person in swapped.participants] == ["Bob", "Ann"]
    assert {sentence.text for sentence in swapped.sentences} == {"Bob asked Ann."}
    assert (swapped.topics[0].title, swapped.source.media[0].speaker) == ("Bob's plan", "Bob")
    assert swapped.utterances[0].text == "Ann, a detailed plan."
    assert rename(swapped, {"Ann": "Bob", "Bob": "Ann"}) == report


@pytest.mark.parametrize(
    ("old", "before", "after"),
    [
        ("Ann", "Ann met Anna, Ann Lee and Mary-Ann.", "Zed met Anna, Ann Lee and Mary-Ann."),
        (
            "Ann",
            "Ann said “Ann is “the Ann” here” to Ann.",
            "Zed said “Ann is “the Ann” here” to Zed.",
        ),
        (
            "A",
            "A asked for plan A. A new date suits A.",
            "Zed asked for plan A. A new date suits Zed.",
        ),
        ("A", "A detailed plan was A's idea.", "A detailed plan was Zed's idea."),
        (
            "A",
            "A series of faults annoys A in the Q&A.",
            "A series of faults annoys Zed in the Q&A.",
        ),
        ("A", "A misprinted badge was found.", "A misprinted badge was found."),
        ("A", "A wanted the badge. A drew it.", "Zed wanted the badge. Zed drew it."),
        ("Will", "Will will go. Will the van fit?", "Zed will go. Will the van fit?"),
        ("May", "May wants it in May.", "Zed wants it in May."),
        ("1", "1 asked for 1 box at 1:30, or 2.1.", "Zed asked for 1 box at 1:30, or 2.1."),
        ("2", "2 boxes came, and 2 was glad.", "2 boxes came, and Zed was glad."),
        ("Speaker 1", "Speaker 1 and Speaker 10 agree.", "Zed and Speaker 10 agree."),
        ("kim | Acme (HR)", "kim | Acme (HR) left.", "Zed left."),
        ("gballet", "Gballet left.", "Zed left."),
        ("田中", "田中は賛成した。", "Zedは賛成した。"),
    ],
)
def test_only_whole_names_that_mean_the_person(old, before, after):
    report = talk(old, "Ann Lee", summary=[Sentence(text=before)])
    assert rename(report, {old: "Zed"}).summary[0].text == after


def test_a_merge_joins_summaries_and_arcs():
    def stretch(emotion, first, last, *evidence):
        return Stretch(emotion=emotion, first=first, last=last, evidence=evidence)

    ann = [stretch("neutral", 0, 0), stretch("anger", 2, 4, 2, 4)]
    phone = [stretch("neutral", 1, 3), stretch("happiness", 5, 5, 5)]
    report = talk(
        *["Ann", "iPhone"] * 3,
        participants=[
            Participant(name="Ann", arc=ann, summary=[Sentence(text="Ann objects.")]),
            Participant(name="iPhone", arc=phone, summary=[Sentence(text="iPhone agrees.")]),
        ],
    )
    (merged,) = rename(report, {"iPhone": "Ann"}).participants
    assert [sentence.text for sentence in merged.summary] == ["Ann objects.", "Ann agrees."]
    assert merged.arc == [stretch("neutral", 0, 1), ann[1], phone[1]]


def test_a_dialogue_stays_a_dialogue():
    renamed = rename(Dialogue(utterances=talk("Ann", None).utterances), {"Ann": "Zed"})
    assert type(renamed) is Dialogue
    assert [u.speaker for u in renamed.utterances] == ["Zed", None]


@pytest.mark.parametrize(
    ("names", "message"), [({"Cy": "Zed"}, "“Cy”.*“Ann”, “Bob”"), ({"Ann": " "}, "empty")]
)
def test_bad_names(names, message):
    with pytest.raises(InputError, match=message):
        rename(talk("Ann", "Bob"), names)
