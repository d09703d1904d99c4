"""The floor, with no LLM: the sentences nearest to the whole conversation by TF-IDF.

python benchmarks/extractive.py FILE [--words N]
"""

import argparse

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import moodline
from moodline.paper.topics import speaker_of
from moodline.summaries import lexicon, speech
from moodline.summaries.selection import content_length

FULL_SENTENCE_WORDS = 6


def summarize(dialogue: moodline.Dialogue, words: int | None = None) -> list[moodline.Sentence]:
    said = [
        (index, text)
        for index, line in enumerate(dialogue.utterances)
        for text in speech.sentences(speech.tidy(line.text))
    ]
    vectors = TfidfVectorizer(analyzer=lexicon.content).fit_transform(text for _, text in said)
    nearness = vectors @ np.asarray(vectors.sum(axis=0)).ravel()
    # Otherwise a sentence of one common word is the nearest of all.
    fullness = np.minimum(vectors.getnnz(axis=1) / FULL_SENTENCE_WORDS, 1)
    order = np.argsort(-nearness * fullness, kind="stable")
    quotes = [
        moodline.Sentence(text=f"{speaker_of(dialogue.utterances[line])}: {text}", evidence=[line])
        for line, text in said
    ]
    totals = np.cumsum([len(quotes[place].text.split()) for place in order])
    count = max(1, np.searchsorted(totals, words or content_length(dialogue), side="right"))
    return [quotes[place] for place in sorted(order[:count])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--words", type=int)
    options = parser.parse_args()
    for sentence in summarize(moodline.read(options.file), options.words):
        print(sentence.text)


if __name__ == "__main__":
    main()
