import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import moodline
from moodline.batch import analyze_many, places, summarize_many

from ..servers.mock import echo, error

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(start, until):
    """A scheduler, and two workers in processes of their own."""
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None
    ) as running:
        options = ["--host", "127.0.0.1", "--nthreads", 1, "--no-nanny", "--no-dashboard"]
        module = ["-m", "distributed.cli.dask_worker", running.scheduler_address]
        running.started = [start(*module, *options, "--memory-limit", 0) for _ in range(2)]
        until(lambda: len(running.scheduler.workers) == 2)
        yield running


def test_a_cluster_gives_the_same_reports_though_a_worker_dies(
    cluster, calls, tmp_path, server, until, reports
):
    folder, out = calls(12), tmp_path / "cluster"
    (folder / "empty.txt").touch()
    options = {"server": server.url, "cache": False}
    summarize_many(folder, tmp_path / "local", **options)

    killed, before = threading.Event(), len(server.chats)
    lookups = len(server.headers_seen) - before
    server.answer = lambda body: (len(server.chats) > before + 12 and killed.wait(), echo(body))[1]
    with ThreadPoolExecutor() as pool:
        run = pool.submit(
            summarize_many, folder, out, scheduler=cluster.scheduler_address, **options
        )
        try:
            until(lambda: len(server.chats) >= before + 14 or run.done())
            cluster.started[0].kill()
        finally:
            killed.set()
        outcome = run.result(120)
    assert (outcome.written, [failure.name for failure in outcome.failures]) == (12, ["empty.txt"])
    assert reports(out) == reports(tmp_path / "local")
    # The model was opened once here, and once on each worker.
    assert len(server.headers_seen) - len(server.chats) == 3 * lookups

    server.script(error(401, "No"))
    with pytest.raises(moodline.ModelError, match="MOODLINE_API_KEY"):
        summarize_many(folder, tmp_path / "refused", scheduler=cluster.scheduler_address, **options)


def test_a_lost_scheduler_ends_the_run(calls, out, until):
    with (
        ThreadPoolExecutor() as pool,
        distributed.LocalCluster(
            n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None
        ) as cluster,
    ):
        run = pool.submit(analyze_many, calls(2), out, scheduler=cluster.scheduler_address)
        until(lambda: len(cluster.scheduler.tasks) == 2 or run.done())
    with pytest.raises(moodline.MoodlineError, match="Lost the Dask scheduler"):
        run.result()


def test_an_absent_scheduler(calls, out, monkeypatch):
    monkeypatch.setattr(places, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(moodline.MoodlineError, match="Can't reach a Dask scheduler"):
            analyze_many(calls(1), out, scheduler=f"127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize("address", ["http://127.0.0.1:1", "127.0.0.1"])
def test_a_malformed_address(calls, out, address):
    with pytest.raises(moodline.InputError, match="not a Dask scheduler's address"):
        analyze_many(calls(1), out, scheduler=address)
