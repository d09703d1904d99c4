"""`moodline evaluate`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from moodline import progress
from moodline.cli import options
from moodline.errors import InputError
from moodline.settings import Settings

Split = Annotated[str, Option(metavar="NAME", help="The corpus's split, such as train or dev.")]
Extractor = Annotated[
    Literal["rules", "llm"], Option(help="What reads trajectories from a summary's prose.")
]
Definitions = Annotated[
    Literal["paper", "authors"], Option(help="The paper's formulas, or those of its authors' code.")
]
Blanc = Annotated[bool, Option(help="Also compute BLANC-help, which runs BERT.")]
BlancSample = Annotated[
    int | None, Option(metavar="N", min=2, help="Compute BLANC on N sentences of each dialogue.")
]
Tolerance = Annotated[
    int, Option(metavar="N", min=0, help="Utterances that a topic boundary may be off, for F1.")
]


def evaluate(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE", help="Reports (.json), plain-text summaries, or folders of them."),
    ],
    reference: Annotated[
        Path | None,
        Option(metavar="PATH", help="A labelled transcript, a folder of them, or a corpus."),
    ] = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="The reference is ami, iemocap, meld or qmsum.")
    ] = None,
    split: Split = "dev",
    abstracts: Annotated[
        Path | None, Option(metavar="PATH", help="A reference summary (.txt), or a folder of them.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="Write a .json, .md or .csv file."),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
    extractor: Extractor = "rules",
    definitions: Definitions = "paper",
    blanc: Blanc = False,
    blanc_sample: BlancSample = None,
    tolerance: Tolerance = 0,
    model: options.Model = None,
    server: options.Server = None,
    context: options.Context = None,
    concurrency: options.Concurrency = None,
    cache: options.Cache = True,
) -> None:
    """Score reports, or any system's summaries, against references."""
    settings = Settings(**options.chosen(locals()))

    from moodline import render
    from moodline.evaluation import LlmExtractor, RuleExtractor, Scorer, inputs, tables
    from moodline.pipeline import Pipeline

    if output:
        inputs.check_output(output, [*files, *filter(None, (reference, abstracts))])
    with progress.shown(), Pipeline(settings) as pipeline:
        references, merges = inputs.read_references(reference, corpus, split)
        cases = inputs.read_cases(files, references, abstracts)
        scores = Scorer(
            extractor=LlmExtractor(pipeline.llm) if extractor == "llm" else RuleExtractor(),
            definitions=definitions,
            merges=merges,
            tolerance=tolerance,
            blanc=blanc or blanc_sample is not None,
            blanc_sample=blanc_sample,
        ).score(cases)
    if not scores:
        raise InputError(
            "There is nothing to score. The reference needs emotions, topics or a summary that "
            "the output has too; --blanc needs none of them."
        )
    if output:
        render.write(output, tables.encode(scores, output.suffix.lower()))
        print(f"Wrote {output}", file=sys.stderr)
    if json or not output:
        sys.stdout.buffer.write(tables.encode(scores, ".json" if json else ".md"))
