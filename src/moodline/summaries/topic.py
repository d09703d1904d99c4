"""The topic agent: what was said in each topic, and what was felt there."""

from moodline.dialogue import Topic
from moodline.report import Report
from moodline.settings import Settings
from moodline.summaries import checks, lexicon, prompts
from moodline.summaries.narrator import Narrator, Narrators
from moodline.summaries.passages import Passage, by_span
from moodline.summaries.translation import is_compact
from moodline.understanding.topics.titles import keyword_titles

_SHARE = 1.0
_MOST_TURNING_POINTS = 3
_TITLE_PASSAGES = 3
_TITLE_WORDS = 6


class TopicWriter:
    def __init__(self, narrators: Narrators) -> None:
        self._narrators = narrators

    def summarize_topics(self, report: Report, settings: Settings) -> list[Topic]:
        narrator = self._narrators.of(report, settings)
        groups = by_span(narrator.passages, report.topics)
        feelings = by_span(narrator.turning_points, report.topics)
        main = narrator.choose(groups, _SHARE)
        chosen = []
        for topic, passages, said, felt in zip(report.topics, groups, main, feelings, strict=True):
            shown = narrator.with_causes(felt[:_MOST_TURNING_POINTS])
            shown = [passage for passage in shown if passage.lines[0] in topic.indices]
            chosen.append(list(dict.fromkeys(said + shown)) or passages[:1])
        narrator.restate(passage for passages in chosen for passage in passages)
        summaries = narrator.finished(report, [narrator.story.tell(each) for each in chosen])
        titles = _titles(narrator, report, chosen, groups)
        return [
            topic.model_copy(update={"title": title, "summary": summary})
            for topic, title, summary in zip(report.topics, titles, summaries, strict=True)
        ]


def _titles(
    narrator: Narrator,
    report: Report,
    chosen: list[list[Passage]],
    groups: list[list[Passage]],
) -> list[str]:
    """Given titles, else the LLM's. One that isn't in the topic's own words is left empty."""
    topics = report.topics
    if is_compact(narrator.llm):
        # It only repeats the key phrases that it is shown, and those are the fallback.
        return [topic.title for topic in topics]
    keywords = keyword_titles(report, topics)
    notes = {
        place: " ".join([f"Key phrases: {keywords[place]}.", *_notes(narrator, passages)])
        for place, passages in enumerate(chosen)
        if not topics[place].title and len(_notes(narrator, passages)) > 1
    }
    replies = narrator.llm.ask(
        [prompts.title(text, lexicon.inflections(text)) for text in notes.values()], "Naming topics"
    )
    written: dict[int, str] = {}
    for (place, text), reply in zip(notes.items(), replies, strict=True):
        title = (reply or "").strip("\"'“”.*# ")
        said = " ".join([text, *(passage.text for passage in groups[place])])
        if _is_fair_title(title, said) and _cased(title, said) not in written.values():
            written[place] = _cased(title, said)
    translated = narrator.translator.out_of_english(list(written.values()))
    written = dict(zip(written, translated, strict=True))
    return [written.get(place, topic.title) for place, topic in enumerate(topics)]


def _notes(narrator: Narrator, passages: list[Passage]) -> list[str]:
    claims = [narrator.claims[passage] for passage in passages[:_TITLE_PASSAGES]]
    return [
        claim.text.partition(" ")[2].removeprefix("that ") + "."
        for claim in claims
        if claim.outcome != "short"
    ]


def _is_fair_title(title: str, said: str) -> bool:
    return (
        0 < len(lexicon.content(title)) == len(set(lexicon.content(title)))
        and lexicon.length(title) <= _TITLE_WORDS
        and not checks.novel_words(title, said)
        and checks.numbers(title) <= checks.numbers(said)
        and not lexicon.names_a_feeling(title)
    )


def _cased(title: str, said: str) -> str:
    """In sentence case, with capitals only on words that were said with them."""
    text = " ".join(lexicon.as_spoken(word, said) for word in title.split())
    return text[0].upper() + text[1:]
