import json
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import moodline
from moodline.settings import Options

EXAMPLE = Path(__file__).parents[2] / "examples" / "bakery.txt"


def run(*arguments):
    command = [Path(sys.executable).with_name("moodline"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_summarize_with_a_real_model_then_from_the_cache(small_model, tmp_path, private_cache):
    saved = tmp_path / "report.json"
    first = run("summarize", EXAMPLE, "--model", small_model, "--json", "-o", saved)
    assert first.returncode == 0, first.stderr
    report = moodline.load(saved)
    assert json.loads(first.stdout) == json.loads(saved.read_text())
    assert report.summary and all(sentence.evidence for sentence in report.sentences)
    assert report.run.models["llm"] == small_model

    again = moodline.summarize(saved, model=small_model)
    assert again.summary == report.summary
    assert sum(stage.cached_calls for stage in again.run.stages.values()) > 0

    assert run("cache", "clear").returncode == 0
    assert not (private_cache / "replies").exists()


def test_no_cache_keeps_nothing(small_model, private_cache):
    rows = [{"speaker": "A", "text": "The boiler in the cellar broke on Tuesday night."}]
    assert moodline.summarize(rows, model=small_model, cache=False).summary
    assert not (private_cache / "replies").exists()


def test_given_labels_and_topics_are_kept_and_gaps_filled():
    dialogue = moodline.read(EXAMPLE)
    dialogue.utterances[0].emotion = "anger"
    dialogue.topics = [moodline.Topic(title="Cake", first=11, last=18)]
    report = moodline.analyze(dialogue)
    assert report.utterances[0].origin == "given"
    assert report.participants[0].arc[0].emotion == "anger"
    assert [(topic.first, topic.last) for topic in report.topics] == [(0, 10), (11, 18), (19, 25)]
    assert report.topics[1].title == "Cake"
    assert dialogue.utterances[1].emotion is None


def test_a_label_corrected_in_the_json_is_sure(tmp_path):
    saved = json.loads(run("analyze", EXAMPLE, "--json").stdout)
    saved["utterances"][2] |= {"emotion": "sadness", "confidence": 0.1}
    (tmp_path / "edited.json").write_text(json.dumps(saved))
    report = moodline.analyze(tmp_path / "edited.json")
    assert report.utterances[2].origin == "corrected"
    assert report.participants[0].turning_points[0].evidence == [2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["read"], "Give a FILE"),
        (["read", "nowhere.txt"], "nowhere.txt"),
        (["summarize", EXAMPLE, "-o", "report.xyz"], ".json"),
        (["summarize", EXAMPLE, "--words", "0"], "at least"),
        (["analyze", EXAMPLE, "--signals", "smell"], "smell"),
        (["analyze", EXAMPLE, EXAMPLE], "-o FOLDER"),
        (["read", EXAMPLE, "--rename", "Ines"], "--rename"),
    ],
)
def test_bad_usage_exits_2_with_one_line(arguments, cause):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_the_input_is_never_overwritten(tmp_path):
    table = tmp_path / "talk.csv"
    table.write_text("speaker,text\nA,Hello.\n")
    assert run("read", table, "-o", table).returncode == 2
    assert table.read_text() == "speaker,text\nA,Hello.\n"


def test_the_core_runs_without_pytorch():
    code = (
        f"import moodline, sys; moodline.analyze({str(EXAMPLE)!r}); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_every_public_name_resolves_and_options_mirror_settings():
    assert all(getattr(moodline, name).__name__ == name for name in moodline.__all__)
    assert list(Options.__annotations__) == [field.name for field in fields(moodline.Settings)]
