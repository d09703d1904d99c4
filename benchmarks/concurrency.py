"""Throughput with one call at a time and with 16, on a mock server with a fixed latency.

python benchmarks/concurrency.py
"""

import argparse
import asyncio
import json
import re
import tempfile
from contextlib import closing, suppress
from multiprocessing import Process, Queue
from time import perf_counter

from moodline import Settings
from moodline.batch import summarize_many
from moodline.llm.open import open_model
from moodline.llm.protocol import Prompt

WIDE = 16


def serve(latency: float, ports: Queue) -> None:
    choice = {"delta": {"content": "The speaker said that it is late."}, "finish_reason": "stop"}
    body = f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n"

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                if length := re.search(rb"content-length: (\d+)", head.lower()):
                    await reader.readexactly(int(length[1]))
                    await asyncio.sleep(latency)
                writer.write(
                    f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
                )

    async def listen() -> None:
        server = await asyncio.start_server(answer, "127.0.0.1", 0)
        ports.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(listen())


def calls_per_second(url: str, concurrency: int, rounds: int) -> float:
    llm = open_model(Settings(server=url, model="mock", concurrency=concurrency, cache=False))
    prompts = [
        Prompt("Report this.", f"Part {n} is late.", 40) for n in range(rounds * concurrency)
    ]
    with closing(llm.engine):
        start = perf_counter()
        assert all(llm.ask(prompts))
        return len(prompts) / (perf_counter() - start)


def conversations_per_second(url: str, concurrency: int, rounds: int) -> float:
    corpus = [
        [
            {"speaker": "Ann", "text": f"My parcel number {n} has still not reached the office."},
            {"speaker": "Bo", "text": f"We will send parcel {n} again by courier on Monday."},
        ]
        for n in range(rounds * concurrency)
    ]
    with tempfile.TemporaryDirectory() as folder:
        start = perf_counter()
        outcome = summarize_many(
            corpus, folder, server=url, model="mock", concurrency=concurrency, cache=False
        )
        assert outcome.written == len(corpus)
        return len(corpus) / (perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--latency", type=float, default=0.25, help="seconds per call")
    parser.add_argument("--rounds", type=int, default=10, help="calls or conversations per slot")
    arguments = parser.parse_args()
    ports: Queue = Queue()
    Process(target=serve, args=(arguments.latency, ports), daemon=True).start()
    url = f"http://127.0.0.1:{ports.get()}"
    conversations_per_second(url, 1, 1)  # Loads the encoders.
    for unit, rate in (("calls", calls_per_second), ("conversations", conversations_per_second)):
        one, many = (rate(url, concurrency, arguments.rounds) for concurrency in (1, WIDE))
        print(f"{unit} a second: {one:.2f} at 1, {many:.2f} at {WIDE}: {many / one:.1f}x")


if __name__ == "__main__":
    main()
