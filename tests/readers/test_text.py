"""Text as people type it, and as chat and dictation programs save it."""

import io

import docx
import pytest

TWO = ["Ann>Is it ready?", "Bob>Not yet."]
FOUR = [*TWO, "Ann>When?", "Bob>Soon."]


@pytest.mark.parametrize(
    "template",
    [
        "{name}: {text}\n",
        "{name}:{text}\n",
        "{name} : {text}\n",
        "{name}:\t{text}\n",
        "  {name}:   {text}\n\n",
        "{name}:\n{text}\n\n",
        "{name}:\n\n{text}\n\n",
        "{name}\t{text}\n",
        "{name} - {text}\n",
        "[{name}] {text}\n",
        "[{name}]: {text}\n",
        "<{name}> {text}\n",
        "{name}\n{text}\n\n",
        "{name}\n{text}\n",
        "**{name}**: {text}\n\n",
        "- **{name}:** {text}\n",
        "- {name}: {text}\n",
        "{n}. {name}: {text}\n",
        "{n}\t{name}:\t{text}\n",
    ],
)
def test_ways_to_mark_the_speaker(turns, template):
    parts = [turn.split(">") for turn in FOUR]
    lines = [template.format(n=n, name=name, text=text) for n, (name, text) in enumerate(parts, 1)]
    assert turns("".join(lines)) == FOUR


@pytest.mark.parametrize(
    "template",
    [
        "[00:00:{s:02}] {name}: {text}\n",
        "(0:{s:02}) {name}: {text}\n",
        "0:{s:02} {name}: {text}\n",
        "00:00:{s:02} - {name}: {text}\n",
        "00:00:{s:02}\t{name}:\t{text}\n",
        "00:00:{s:02}\t{name}\t{text}\n",
        "[00:{s:02}.000 --> 00:59.000]  {name}: {text}\n",
        "{name} [00:00:{s:02}]: {text}\n",
        "{name} [00:00:{s:02}] {text}\n",
        "{name} (00:{s:02}): {text}\n",
        "{name}: [00:00:{s:02}] {text}\n",
        "{name}: (00:{s:02})\n{text}\n\n",
        "{name} 0:{s:02}\n{text}\n\n",
        "{name}  0:{s:02}\n{text}\n",
        "{name} | 00:{s:02}\n{text}\n\n",
        "00:00:{s:02} {name}\n{text}\n\n",
        "00:00:{s:02}\n{name}: {text}\n",
        "{name}\n0:{s:02}\n{text}\n\n",
        "{name}\n0 minutes {s} seconds\n{text}\n\n",
        "{name} 0 minutes {s} seconds\n{text}\n",
        "[04/03/2026, 10:15:{s:02}] {name}: {text}\n",
        "[3/4/26, 1:15:{s:02} PM] {name}: {text}\n",
        "2026-03-04 10:15:{s:02} {name}: {text}\n",
        "10:15:{s:02} From {name} to Everyone:\n\t{text}\n",
    ],
)
def test_ways_to_mark_the_time(read, template):
    parts = [turn.split(">") for turn in FOUR]
    lines = [template.format(s=5 * n, name=name, text=text) for n, (name, text) in enumerate(parts)]
    utterances = read("".join(lines)).utterances
    assert [f"{u.speaker}>{u.text}" for u in utterances] == FOUR
    assert [u.start for u in utterances] == [0, 5, 10, 15]


@pytest.mark.parametrize(
    "names",
    [
        ("Q", "A"),
        ("I", "R"),
        ("Question", "Answer"),
        ("Me", "You"),
        ("INTERVIEWER", "THE WITNESS"),
        ("Dr. Okoro", "Mrs. O'Leary"),
        ("gballet", "tim b"),
        ("kim | Acme (she/her)", "[Ops] Lee"),
        ("Speaker 1", "Speaker 2"),
        ("1", "2"),
        ("Audience member", "Maria de la Cruz"),
        ("Иван", "Мария"),
        ("田中", "佐藤"),
        ("أحمد", "ليلى"),
        ("Will", "May"),
    ],
)
@pytest.mark.parametrize("length", [2, 3, 6])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_any_kind_of_name(turns, names, length, gap):
    talk = [(names[n % 2], f"line {n}") for n in range(length)]
    text = gap.join(f"{name}: {words}" for name, words in talk)
    assert turns(text) == [f"{name}>{words}" for name, words in talk]


def test_thirty_speakers_who_each_talk_once(read):
    names = [f"guest_{n}" for n in range(30)]
    assert (
        read("".join(f"{name}: Hello all.\nGlad to be here.\n" for name in names)).speakers == names
    )


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "line",
    [
        "Bottom line: we wait.",
        "Note: we wait.",
        "Long story short: we wait.",
        "Here is what I told them: we wait.",
        "https://example.org/a is down.",
        "9:30 suits me.",
        "Doors open at 9:30",
        "The ratio is 3:1.",
        "C:\\temp is full.",
    ],
)
def test_a_colon_alone_makes_no_speaker(read, line, gap):
    dialogue = read(
        gap.join(["Ann: Is it ready?", "Bob: Not yet.", line, "Ann: When?", "Bob: Soon."])
    )
    assert dialogue.speakers == ["Ann", "Bob"]
    bobs = " ".join(u.text for u in dialogue.utterances if u.speaker == "Bob")
    assert bobs == f"Not yet. {line} Soon."


def test_a_label_inside_a_paragraph_is_speech_even_twice(read):
    text = "Ann: We saw two\ncities.\nParis: too dear.\n\n" * 2 + "Bob: So?\n\nAnn: No.\n\n" * 3
    assert read(text).speakers == ["Ann", "Bob"]


def test_a_question_and_its_answer_share_a_paragraph(read):
    assert read("Q: Ready?\nA: Not\nyet.\n\n" * 3).speakers == ["Q", "A"]


def test_someone_who_talks_once_in_wrapped_text(read):
    text = "Ann: Is it\nready?\nBob: Not\nyet.\ncarol_k: I can\nhelp.\nAnn: When?\nBob: Soon.\n"
    assert read(text).speakers == ["Ann", "Bob", "carol_k"]


@pytest.mark.parametrize(
    "header",
    [
        "Weekly check-in\n",
        "Title: Weekly check-in\nDate: 4 March 2026\n",
        "Date: 4 March\nClient: Acme\nLocation: Leeds\n",
        "Interview 4\nInterviewer: Ann Lee\nInterviewee: Bob Roy\n\n",
        "Ann: project lead\nBob: supplier\nDate: 4 March\n\n",
        "Participants: Ann, Bob\n\nTranscript\n----------\n",
        "Summary: They talk about a late order.\n\n",
        "Interview with Bob: the late order\n\n",
    ],
)
def test_a_header_is_noted_and_not_spoken(read, turns, header):
    text = header + "Ann: Is it ready?\n\nBob: Not yet.\n\nAnn: When?\n\nBob: Soon.\n"
    assert turns(text) == FOUR
    assert header.splitlines()[0] in read(text).notes[0]


def test_short_first_lines_are_not_a_header(turns):
    text = "Ann: hi\nBob: hello\n\nAnn: Is it ready?\nBob: Not yet.\n"
    assert turns(text) == ["Ann>hi", "Bob>hello", *TWO]
    assert turns("Ann: hi\nNote: late\nBob: ok\nAnn: bye")[0] == "Ann>hi Note: late"


def test_speech_that_resembles_an_exporters_notice(turns):
    text = (
        "Ann  0:01\nI think Bob started transcription\n\nBob  0:05\nTranscript\n\nAnn  0:09\n9:30\n"
    )
    assert turns(text) == ["Ann>I think Bob started transcription", "Bob>Transcript", "Ann>9:30"]


def test_no_speakers(turns):
    text = "We met on Monday and\ntalked it over.\nIt went well.\n\nThe result: we wait.\n"
    assert turns(text) == [
        ">We met on Monday and talked it over.",
        ">It went well.",
        ">The result: we wait.",
    ]


def test_short_lines_that_recur_are_not_names(read):
    assert (
        read("hello\nyeah\nis it ready\nno\nwhy not\nyeah\nit broke\nno\nreally\n").speakers == []
    )


def test_a_monologue_is_split_at_sentences(read):
    speech = " ".join(f"This is point {n}, as Dr. Lee put it." for n in range(100))
    utterances = read(f"Ann: {speech}").utterances
    assert " ".join(u.text for u in utterances) == speech
    assert {(u.speaker, u.text[-3:]) for u in utterances} == {("Ann", "it.")}
    assert max(len(u.text) for u in utterances) <= 600


def test_chat_messages_stay_apart(turns):
    assert turns("ann: hi\nann: you there\nbob: yes") == ["ann>hi", "ann>you there", "bob>yes"]


def test_one_person_in_two_cases_or_with_an_aside(turns):
    text = "Ann: One.\nBob: Two.\nann: Three.\nBob (laughing): Four.\nAnn: Five."
    assert turns(text)[2:4] == ["Ann>Three.", "Bob>(laughing) Four."]


def test_wide_colons(turns):
    assert turns("张三：你好。\n李四：你好吗？") == ["张三>你好。", "李四>你好吗？"]


def test_times_of_day_pass_midnight(read):
    text = "[Ann] 23:59:50\nLate.\n\n[Bob] 00:00:10\nVery.\n"
    assert [u.start for u in read(text).utterances] == [0, 20]


def test_chat_dates_count_the_days_between(read):
    text = "3/4/26, 10:00 - Ann: Ready?\n3/4/26, 10:02 - Bob: No.\n3/7/26, 10:00 - Ann: Now?\n"
    assert [u.start for u in read(text).utterances] == [0, 120, 3 * 86_400]


def test_html_that_is_not_noscribe(turns):
    page = "<html><style>p{}</style><p><b>Ann:</b> Is it\nready?</p><p><b>Bob:</b> Not yet.</p>"
    assert turns(page, "talk.html") == TWO


def test_a_time_in_prose_makes_no_heading(read):
    assert read("It began well.\nWe broke for lunch (12:30)\nand met again.\n").speakers == []


def test_one_name_in_two_unicode_forms(read):
    assert read("Ren\u00e9e: One.\nBob: Two.\nRene\u0301e: Three.").speakers == ["Renée", "Bob"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("£5", "utf-8"), ("Não, é amanhã. Où ça?", "cp1252"), ("Привет", "utf-16")],
)
def test_short_files_keep_their_letters(turns, text, encoding):
    assert turns(f"A: {text}\n".encode(encoding)) == [f"A>{text}"]


def test_section_headings_are_nobodys_words(turns):
    document = docx.Document()
    document.add_paragraph("Ann: Is it ready?")
    document.add_heading("The answer", 2)
    document.add_paragraph("Bob: Not yet.")
    document.save(file := io.BytesIO())
    assert turns(file.getvalue(), "talk.docx") == TWO
    assert turns("Ann: Is it ready?\n\n## The answer\n\nBob: Not yet.", "talk.md") == TWO
    assert turns("<p>Ann: Is it ready?<h2>The answer</h2><p>Bob: Not yet.", "talk.html") == TWO


def test_names_as_headings(turns):
    assert turns("".join(f"## {turn}\n\n".replace(">", "\n") for turn in FOUR), "talk.md") == FOUR


def test_column_names_in_speech_make_no_table(read):
    assert read("Ann: Give me\nplace, time, text, name\nBob: Fine.\n").speakers == ["Ann", "Bob"]
