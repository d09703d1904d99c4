"""`moodline reproduce`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from moodline import progress
from moodline.cli import evaluate, options
from moodline.settings import Settings


def reproduce(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="ami, iemocap, meld or qmsum.")],
    path: Annotated[Path, Argument(metavar="PATH", help="The corpus's folder or zip.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FOLDER", help="Default: results-CORPUS."),
    ] = None,
    methods: Annotated[
        Literal["moodline", "paper", "both"], Option("--method", help="Whose agents to run.")
    ] = "moodline",
    split: evaluate.Split = "dev",
    limit: Annotated[
        int | None, Option(metavar="N", min=1, help="Use the first N conversations.")
    ] = None,
    full_limit: Annotated[
        int | None, Option(metavar="N", min=0, help="Run the full pipeline on the first N only.")
    ] = None,
    grid_limit: Annotated[
        int | None,
        Option(metavar="N", min=0, help="Run the grid of views and E/T on the first N only."),
    ] = None,
    min_utterances: Annotated[
        int, Option(metavar="N", min=1, help="Leave out shorter conversations.")
    ] = 1,
    ids: Annotated[str, Option(metavar="ID,...", help="Use these conversations only.")] = "",
    extractor: evaluate.Extractor = "rules",
    definitions: evaluate.Definitions = "paper",
    blanc: evaluate.Blanc = True,
    blanc_sample: evaluate.BlancSample = 40,
    tolerance: evaluate.Tolerance = 0,
    words: options.Words = None,
    signals: options.Signals = "text",
    emotion_model: options.EmotionModel = None,
    voice_model: options.VoiceModel = None,
    face_model: options.FaceModel = None,
    model: options.Model = None,
    server: options.Server = None,
    context: options.Context = None,
    concurrency: options.Concurrency = None,
) -> None:
    """Run the paper's experiments on a corpus. Run it again to go on where it stopped."""
    settings = Settings(**options.chosen(locals()))

    from moodline.evaluation import LlmExtractor, RuleExtractor, Scorer, experiments
    from moodline.evaluation.corpora import find_corpus
    from moodline.pipeline import Pipeline

    found = find_corpus(corpus)
    folder = output or Path(f"results-{corpus.lower()}")
    named = ids.replace(",", " ").split()
    conversations = experiments.select(found.load(path, split), named, min_utterances, limit)
    # The paper's agents need the larger context, and one model serves both methods.
    widest = replace(settings, method="moodline" if methods == "moodline" else "paper")
    with progress.shown(), Pipeline(widest) as pipeline:
        page = experiments.reproduce(
            conversations,
            folder,
            pipeline.llm,
            source=f"{corpus.lower()} {split}",
            settings=settings,
            scorer=Scorer(
                extractor=LlmExtractor(pipeline.llm) if extractor == "llm" else RuleExtractor(),
                definitions=definitions,
                merges=found.merges,
                tolerance=tolerance,
                blanc=blanc,
                blanc_sample=blanc_sample,
                blanc_folder=folder / "blanc",
            ),
            methods=("moodline", "paper") if methods == "both" else (methods,),
            full_limit=full_limit,
            grid_limit=grid_limit,
        )
    sys.stdout.buffer.write(page.encode())
    print(f"Wrote {folder}", file=sys.stderr)
