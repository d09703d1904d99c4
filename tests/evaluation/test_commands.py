import csv
import json

import pytest
from typer.testing import CliRunner

from moodline.cli import app
from moodline.errors import InputError
from moodline.llm.cache import ReplyCache
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Reply


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def scores(*arguments):
    return {
        one["metric"]: one for one in json.loads(run("evaluate", *arguments, "--json"))["scores"]
    }


def report(path, emotions, **rest):
    lines = [{"speaker": "Ann", "text": "Well.", "emotion": emotion} for emotion in emotions]
    path.write_text(json.dumps({"utterances": lines, **rest}))
    return path


def test_plain_summaries_are_scored_against_a_corpus(meld, tmp_path):
    (tmp_path / "dia0.txt").write_text("Ann is calm, then annoyed. Raj is thrilled.")
    (tmp_path / "dia1.txt").write_text("Ann is sad. Raj looks for the cat.", "utf-16")
    lev = scores(tmp_path, "--reference", meld, "--corpus", "meld")["LEV"]
    assert (lev["value"], lev["low"], lev["high"], lev["baseline"]) == (0.75, 0.5, 1, 0.375)
    assert (lev["dialogues"], lev["words"]) == (2, 8)
    assert "extractor:rules-1|definitions:paper|merged:excited>happiness" in lev["signature"]


def test_only_prose_counts_and_never_the_arcs(tmp_path):
    arc = [{"emotion": "anger", "first": 0, "last": 0}]
    path = report(
        tmp_path / "a.json",
        ["anger"],
        participants=[{"name": "Ann", "arc": arc}],
        summary=[{"text": "Ann speaks."}],
    )
    found = scores(path)
    assert list(found) == ["LEV", "NGR", "JAC", "COS"]
    assert found["LEV"]["value"] == 0


def test_a_report_is_scored_on_all_that_its_reference_has(tmp_path):
    halves = [{"first": 0, "last": 1}, {"first": 2, "last": 3}]
    truth = report(tmp_path / "truth.json", ["neutral"] * 2 + ["anger"] * 2, topics=halves)
    ours = report(
        tmp_path / "ours.json",
        ["neutral"] + ["anger"] * 3,
        topics=halves[1:],
        summary=[{"text": "Ann is angry."}],
    )
    (tmp_path / "abstract.txt").write_text("Ann is cross.")
    options = "--reference", truth, "--abstracts", tmp_path / "abstract.txt"
    found = scores(ours, *options)
    assert (found["Pk"]["value"], found["Pk"]["baseline"]) == (0, pytest.approx(1 / 3))
    assert found["ROUGE-2"]["value"] == found["LEV"]["value"] == 0.5
    assert found["Emotion F1, weighted"]["value"] == pytest.approx((2 / 3 + 0.8) / 2)
    assert "| LEV " in run("evaluate", ours, *options)
    run("evaluate", ours, *options, "-o", tmp_path / "scores.csv")
    assert len(table(tmp_path / "scores.csv")) == len(found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("s.txt", "needs a --reference"),
        ("absent.json", "doesn't exist"),
        ("a.json", "nothing to score"),
        ("a.json -o a.json", "among the inputs"),
        ("a.json -o a.html", "must end in"),
        ("a.json --reference b.json", "1 utterances and its reference has 2"),
        ("s.txt --reference meld --corpus meld", "No reference is named 's'"),
        ("s.txt --reference meld --corpus friends", "Unknown corpus"),
    ],
)
def test_bad_input_is_named(meld, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    report(tmp_path / "a.json", ["anger"])
    report(tmp_path / "b.json", ["anger", "anger"])
    (tmp_path / "s.txt").write_text("Ann is sad.")
    with pytest.raises(InputError, match=message):
        run("evaluate", *arguments.split())


class Counting:
    name = identity = "counting"
    context, slots = 8192, 1

    def __init__(self):
        self.asked = []

    def count_tokens(self, text):
        return len(text.split())

    def complete(self, prompt):
        self.asked.append(repr(prompt))
        topics = [{"first": 1, "title": "News"}]
        reply = {"emotion": "neutral", "topics": topics, "summary": ["Ann and Raj are calm."]}
        return Reply(json.dumps(reply), finished=True)

    def close(self):
        pass


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_reproduce_shares_calls_resumes_and_writes_everything(meld, tmp_path, monkeypatch):
    engine, folder = Counting(), tmp_path / "out"
    cache = ReplyCache()
    monkeypatch.setattr("moodline.methods.open_model", lambda _: LanguageModel(engine, cache))
    command = "reproduce", "meld", meld, "-o", folder, "--method", "paper", "--no-blanc"
    run(*command, "--limit", 1, "--grid-limit", 0, "--full-limit", 0)
    assert not (folder / "grid.csv").exists()
    assert {row["setting"] for row in table(folder / "summaries.csv")} == {"assisted"}
    page = run(*command)
    assert len(engine.asked) == len(set(engine.asked))
    assert len({(row["switches"], row["views"]) for row in table(folder / "grid.csv")}) == 12
    assert all(row["value"] == row["baseline"] for row in table(folder / "summaries.csv"))
    assert [row["neutral"] for row in table(folder / "confusion.csv")] == ["2", "1", "1", "1"]
    assert all((folder / name).stat().st_size for name in ("shares.png", "confusion.png"))
    assisted = json.loads((folder / "reports/paper/assisted-both-E+T+/dia0.json").read_text())
    assert assisted["utterances"][2].get("emotion") is None

    cache, engine.asked = None, []
    assert run(*command) == page == (folder / "results.md").read_text()
    assert not engine.asked
    with pytest.raises(InputError, match="other settings"):
        run(*command, "--words", 50)
    with pytest.raises(InputError, match="in use"):
        run("reproduce", "meld", meld, "-o", meld)
