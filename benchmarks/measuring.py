"""Wall time and peak memory of one whole asrun command. Linux only."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: int


def run_asrun(*arguments: str | Path) -> Cost:
    began = time.perf_counter()
    command = [sys.executable, "-m", "asrun", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return Cost(time.perf_counter() - began, round(usage.ru_maxrss * 1024 / 1e6))
