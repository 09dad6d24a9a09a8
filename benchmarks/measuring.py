"""Running asrun as users do: a whole command, with its wall time and peak memory, or the server. Linux only."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import openai
import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: int


def run_asrun(*arguments: str | Path, stdin: IO[bytes] | None = None) -> Cost:
    began = time.perf_counter()
    command = [sys.executable, "-m", "asrun", *arguments]
    with subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return Cost(time.perf_counter() - began, round(usage.ru_maxrss * 1024 / 1e6))


@contextmanager
def server(*arguments: str | Path) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "asrun", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0], psutil.Process(process.pid)
        finally:
            process.terminate()


def client_of(url: str) -> openai.OpenAI:
    return openai.OpenAI(base_url=f"{url}/v1", api_key="none", max_retries=0, timeout=None)
