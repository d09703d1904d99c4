"""How well each extractor reads model-written summaries whose trajectories are known.

python benchmarks/extractors.py [--llm [--model NAME] [--server URL]] [--summaries FILE] [--errors]
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from moodline.evaluation.extraction import LlmExtractor, RuleExtractor
from moodline.evaluation.trajectories import trajectory_scores
from moodline.llm.open import open_model
from moodline.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    held_out = Path(__file__).parent / "extractors" / "held_out.jsonl"
    parser.add_argument("--summaries", type=Path, default=held_out)
    parser.add_argument("--llm", action="store_true", help="also run the LLM extractor")
    parser.add_argument("--model")
    parser.add_argument("--server")
    parser.add_argument("--errors", action="store_true", help="print each wrong reading")
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.summaries.read_text("utf-8").splitlines()]
    readers = {
        "always neutral": lambda summary, names: {name: ["neutral"] for name in names},
        "rules": RuleExtractor().extract,
    }
    if arguments.llm:
        llm = open_model(Settings(model=arguments.model, server=arguments.server))
        readers["llm"] = LlmExtractor(llm).extract
    for reader, extract in readers.items():
        scores = []
        for case in cases:
            found = extract(case["summary"], list(case["trajectories"]))
            scores += [trajectory_scores(v, found[k]) for k, v in case["trajectories"].items()]
            if arguments.errors and reader != "always neutral" and found != case["trajectories"]:
                print(f"{case['summary']}\n  true {case['trajectories']}\n  read {found}")
        print(
            f"{reader}: {len(cases)} summaries, {len(scores)} speakers, "
            f"exact {fmean(s.lev == 1 for s in scores):.2f}, "
            f"LEV {fmean(s.lev for s in scores):.2f}, JAC {fmean(s.jac for s in scores):.2f}"
        )


if __name__ == "__main__":
    main()
