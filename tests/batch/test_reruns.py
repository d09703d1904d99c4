import shutil
import signal
import threading

import pytest

import moodline
from moodline import render
from moodline.batch import analyze_many, summarize_many
from moodline.llm.servers import connection
from moodline.understanding.emotions.text import HEAD, SHIPPED

from ..servers.mock import echo, error


def counts(outcome):
    return outcome.written, outcome.kept, len(outcome.failures)


def edit(file):
    file.write_text(file.read_text(encoding="utf-8").replace("Ann", "Anna"), encoding="utf-8")
    return file.read_bytes()


def test_only_what_changed_is_redone(calls, out):
    folder = calls(3)
    assert counts(analyze_many(folder, out)) == (3, 0, 0)
    assert counts(analyze_many(folder, out, cache=False, model="unused")) == (0, 3, 0)
    edit(folder / "call1.txt")
    (out / "call2.json").unlink()
    assert counts(analyze_many(folder, out)) == (2, 1, 0)
    assert counts(analyze_many(folder, out, topics="fine")) == (3, 0, 0)


def test_a_model_that_was_trained_again_counts_as_a_change(calls, out, tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    analyze_many(calls(1), out, emotion_model=str(model))
    (model / HEAD).touch()
    assert counts(analyze_many(calls(1), out, emotion_model=str(model))) == (1, 0, 0)


def test_a_project_can_move(calls, tmp_path):
    analyze_many(calls(1), tmp_path / "out")
    for name in ("calls", "out"):
        shutil.move(tmp_path / name, tmp_path / "moved" / name)
    moved = tmp_path / "moved"
    assert counts(analyze_many(moved / "calls", moved / "out")) == (0, 1, 0)


def test_an_edited_report_is_never_replaced(calls, out):
    folder = calls(2)
    analyze_many(folder, out)
    edited = edit(out / "call0.json")
    assert counts(analyze_many(folder, out)) == (0, 2, 0)
    outcome = analyze_many(folder, out, topics="fine")
    assert counts(outcome) == (1, 0, 1)
    assert "call0.json was edited" in outcome.failures[0].cause
    assert (out / "call0.json").read_bytes() == edited
    edit(out / "index.csv")
    with pytest.raises(moodline.InputError, match=r"index\.csv was edited"):
        analyze_many(folder, out)


def test_another_format_needs_no_model_and_stays_up_to_date(calls, out, server):
    folder = calls(1)
    summarize_many(folder, out, server=server.url, cache=False)
    server.chats.clear()
    summarize_many(folder, out, server=server.url, cache=False, formats=["md"])
    assert "parcel" in (out / "call0.md").read_text(encoding="utf-8")
    assert not server.chats
    edit(folder / "call0.txt")
    summarize_many(folder, out, server=server.url)
    assert "Anna" in (out / "call0.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("writes", range(4))
def test_a_stop_between_any_two_writes_is_made_good(calls, out, monkeypatch, writes):
    folder = calls(1)
    analyze_many(folder, out)
    edit(folder / "call0.txt")
    write, allowed = render.write, iter(range(writes))

    def dying(path, content):
        if next(allowed, None) is None:
            raise SystemExit
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(render, "write", dying)
        analyze_many(folder, out)
    assert not analyze_many(folder, out).failures
    for name in ("call0.json", "call0.html", "index.csv", "index.html"):
        assert "Anna" in (out / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("stop", "concurrency"), [(signal.SIGKILL, 1), (signal.SIGINT, 2)])
def test_a_killed_run_is_finished_by_the_next(
    calls, out, server, command, until, stop, concurrency
):
    folder, ended = calls(4), threading.Event()
    server.answer = lambda body: ("number 2" in str(body) and ended.wait(), echo(body))[1]
    options = ["--server", server.url, "--concurrency", concurrency, "--no-cache"]
    process = command("summarize", folder, "-o", out, *options)
    until(lambda: (out / "call0.html").exists() and (out / "call1.html").exists())
    process.send_signal(stop)
    try:
        process.wait(30)
    finally:
        ended.set()
    (out / ".moodline-draft").mkdir()
    finished = (out / "call0.json").stat().st_mtime_ns
    outcome = summarize_many(folder, out, server=server.url, cache=False)
    assert outcome.kept >= 2
    assert outcome.kept + outcome.written == 4
    assert (out / "call0.json").stat().st_mtime_ns == finished
    assert not list(out.glob(".moodline-*"))


def test_two_runs_share_a_cache_or_a_folder(calls, tmp_path, server, command, reports):
    folder, names = calls(4), ["one", "one", "two"]
    runs = [command("summarize", folder, "-o", tmp_path / n, "--server", server.url) for n in names]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert len(reports(tmp_path / "one")) == 4
    assert reports(tmp_path / "one") == reports(tmp_path / "two")


def test_short_conversations_share_a_servers_slots(calls, out, server):
    together = threading.Barrier(6, timeout=20)

    def answer(body):
        if "number 0" not in str(body) and server.most_in_flight < 7 and not together.broken:
            try:
                together.wait()
                together.abort()
            except threading.BrokenBarrierError:
                pass
        return echo(body)

    server.answer = answer
    summarize_many(calls(7), out, server=server.url, concurrency=6)
    assert server.most_in_flight == 6
    first, last = (moodline.load(out / f"call{n}.json").run.stages for n in (0, 6))
    assert sum(stage.calls for stage in last.values()) == sum(s.calls for s in first.values())


def test_a_server_that_dies_stops_the_run(calls, out, server, monkeypatch):
    monkeypatch.setattr(connection, "ATTEMPTS", 1)
    server.answer = lambda body: error(500, "Down") if "number 2" in str(body) else echo(body)
    with pytest.raises(moodline.ModelError, match="Down"):
        summarize_many(calls(6), out, server=server.url)
    assert sorted(file.stem for file in out.glob("*.html")) == ["call0", "call1", "index"]


def test_one_refused_conversation_does_not(calls, out, server):
    server.answer = lambda body: error(400, "Filtered") if "number 0" in str(body) else echo(body)
    outcome = summarize_many(calls(3), out, server=server.url)
    assert (*counts(outcome), outcome.exit_status) == (2, 0, 1, 1)


@pytest.mark.parametrize("option", ["model", "emotion_model"])
def test_a_missing_model_stops_the_run(calls, out, server, tmp_path, option):
    options = {option: str(tmp_path / "absent.gguf")}
    with pytest.raises(moodline.InputError, match="absent"):
        summarize_many(calls(2), out, server=None if option == "model" else server.url, **options)
