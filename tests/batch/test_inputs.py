import csv
import json
import shutil

import pytest

import moodline
from moodline.batch import analyze_many

ROWS = [{"speaker": "Ann", "text": "The parts are late."}, {"speaker": "Bo", "text": "Again?"}]


def listed(out):
    with (out / "index.csv").open(encoding="utf-8-sig") as file:
        return {row["conversation"]: row["report"] for row in csv.DictReader(file)}


def test_a_report_is_the_same_as_from_a_single_run(calls, out, monkeypatch):
    monkeypatch.setenv("MOODLINE_THREADS", "3")
    folder = calls(8)
    outcome = analyze_many(folder, out, formats="json, MD")
    assert (outcome.written, outcome.exit_status, outcome.notes) == (8, 0, [])
    many, one = moodline.load(out / "call5.json"), moodline.analyze(folder / "call5.txt")
    many.run.stages = one.run.stages
    assert many == one
    assert (out / "call5.md").exists()
    assert len(listed(out)) == 8


def test_bad_files_are_listed_and_the_rest_go_on(calls, out, command):
    folder = calls(2)
    (folder / "broken.json").write_text("{")
    (folder / "notes.pdf").write_text("%PDF-")
    (folder / "~$open.docx").write_text("lock")
    process = command("analyze", folder, folder / "absent.txt", "-o", out, "--json")
    stdout, stderr = process.communicate()
    outcome = json.loads(stdout)
    assert (process.returncode, outcome["written"]) == (2, 2)
    assert [failure["name"] for failure in outcome["failures"]] == ["absent.txt", "broken.json"]
    assert "No such file" in stderr
    assert "notes.pdf" in stderr
    assert "broken.json" in listed(out)


def test_files_with_one_name_get_a_report_each(tmp_path, out, reports):
    names = ["a/call.txt", "b/call.txt", "b/CALL.md", "b/call.text.txt", "index.txt", "a-call.txt"]
    for name in names:
        file = tmp_path / "in" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"Ann: This is {name}.\nBo: So it is.\n")
    analyze_many([tmp_path / "in", tmp_path / "in" / "index.txt"], out)
    said = sorted(report["utterances"][0]["text"] for report in reports(out).values())
    assert said == sorted(f"This is {name}." for name in names)
    assert listed(out)["b/call.txt"] == "b-call.html"


def test_a_later_run_does_not_take_an_earlier_files_name(calls, out, tmp_path):
    first = calls(1)
    second = shutil.copytree(first, tmp_path / "other")
    analyze_many(first, out)
    assert analyze_many(second, out).written == 1
    assert sorted(file.name for file in out.glob("*.json")) == ["call0-2.json", "call0.json"]
    assert "call0.html" in (out / "index.csv").read_text()


def test_a_tables_ids_become_safe_and_distinct_names(tmp_path, out, reports):
    ids = ["7", "../up", "a/b", "a:b", "A-B", "x" * 400, "x" * 401, "会議"]
    with (tmp_path / "calls.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [[key, *row.values()] for key in ids for row in ROWS]
        csv.writer(file).writerows([["conversation_id", "speaker", "text"], *rows])
    assert analyze_many(tmp_path / "calls.csv", out).written == len(ids)
    assert {report["source"]["conversation"] for report in reports(out).values()} == set(ids)
    assert listed(out)["calls.csv · 7"] == "calls-7.html"


def test_reports_can_go_beside_their_inputs(calls):
    folder = calls(1)
    original = json.dumps({"utterances": ROWS})
    (folder / "talk.json").write_text(original)
    assert analyze_many(folder, folder).written == 2
    again = analyze_many(folder, folder)
    assert (again.written, again.kept, again.failures) == (0, 2, [])
    assert (folder / "talk.json").read_text() == original


def test_an_input_is_never_replaced(calls, out):
    folder = calls(1)
    analyze_many(folder, out)
    saved = (out / "call0.json").read_bytes()
    [failure] = analyze_many([folder, out / "call0.json"], out, topics="fine").failures
    assert "is an input" in failure.cause
    assert (out / "call0.json").read_bytes() == saved
    (folder / "index.csv").write_text("speaker,text\nAnn,Hello.\n")
    with pytest.raises(moodline.InputError, match=r"index\.csv is an input"):
        analyze_many(folder, folder)


def test_reports_are_input_only_when_their_folder_is_named(calls, tmp_path):
    folder = calls(2)
    analyze_many(folder, folder / "first")
    assert analyze_many(folder, folder / "second").written == 2
    assert analyze_many(folder / "first", tmp_path / "third").written == 2


def test_python_objects(out):
    assert analyze_many(ROWS, out).written == 1
    outcome = analyze_many(iter([ROWS, moodline.read(ROWS[:1]), 7]), out)
    assert (outcome.kept, outcome.written, len(outcome.failures)) == (1, 1, 1)


def test_rename_applies_where_the_name_occurs(calls, out):
    folder = calls(1)
    (folder / "other.txt").write_text("Cy: Good morning to you.\nBo: Good morning.\n")
    outcome = analyze_many(folder, out, rename={"Ann": "Customer", "Zed": "Nobody"})
    assert moodline.load(out / "call0.json").speakers == ["Customer", "Bo"]
    assert moodline.load(out / "other.json").speakers == ["Cy", "Bo"]
    assert outcome.notes == ["No speaker to rename is called “Zed”."]


@pytest.mark.parametrize(
    ("count", "options", "cause"),
    [(0, {}, "no conversations"), (1, {"formats": "pdf"}, "formats"), (1, {"media": "a"}, "media")],
)
def test_refusals(calls, out, count, options, cause):
    with pytest.raises(moodline.InputError, match=cause):
        analyze_many(calls(count), out, **options)
