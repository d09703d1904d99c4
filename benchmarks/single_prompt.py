"""What a user would do without Moodline: give the whole transcript to the LLM in one prompt.

    python benchmarks/single_prompt.py FILE [--words N] [--no-emotions]

A transcript that doesn't fit is summarized in parts, and then the parts' summaries are.
"""

import argparse

import moodline
from moodline.llm.model import LanguageModel
from moodline.llm.open import open_model
from moodline.llm.protocol import Prompt
from moodline.paper.asking import Line, filled, windows
from moodline.paper.topics import speaker_of
from moodline.summaries.selection import content_length

CONTEXT = 8192

_FEELINGS = " Where someone shows a feeling, say who, which feeling, and about what."


def summarize(
    llm: LanguageModel, dialogue: moodline.Dialogue, words: int | None = None, emotions: bool = True
) -> str:
    words = words or content_length(dialogue)
    # The request comes last, where a small model still has it in view.
    template = Prompt(
        instruction="You write faithful summaries of conversations.",
        text=f"\nSummarize the conversation above in one paragraph of about {words} words, in the "
        "third person. Tell what was discussed and decided, in order, and name who said what."
        f"{_FEELINGS * emotions} Add nothing that was not said.",
        max_tokens=60 + 2 * words,
    )
    lines = [Line(f"{speaker_of(line)}:", line.text) for line in dialogue.utterances]
    while True:
        # The engine is asked directly: a user would keep a reply that is cut off or repetitive.
        replies = [
            llm.engine.complete(filled(template, run)).text.strip()
            for run in windows(llm, template, lines)
        ]
        if len(replies) == 1:
            return replies[0]
        lines = [Line(f"Summary of part {n}:", reply) for n, reply in enumerate(replies, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--words", type=int)
    parser.add_argument("--no-emotions", action="store_true")
    parser.add_argument("--model")
    parser.add_argument("--server")
    options = parser.parse_args()
    llm = open_model(moodline.Settings(model=options.model, server=options.server, context=CONTEXT))
    print(summarize(llm, moodline.read(options.file), options.words, not options.no_emotions))
    llm.engine.close()


if __name__ == "__main__":
    main()
