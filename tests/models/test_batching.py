import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from asrun.models.batching import Batcher


def held_up(run):
    """The answers to 0, and to 1 to 4, which arrive while it is being worked on; and the batches that were run."""
    batches, started = [], Event()

    def first_waits_for_the_rest(items):
        batches.append(sorted(items))
        started.set()
        while items == [0] and len(batcher._waiting) < 4:
            time.sleep(0.001)
        return run(items)

    batcher = Batcher(first_waits_for_the_rest)
    with ThreadPoolExecutor(5) as pool:
        first = pool.submit(batcher, 0)
        started.wait()
        return [first, *(pool.submit(batcher, item) for item in range(1, 5))], batches


def test_what_arrives_during_a_batch_makes_the_next_and_each_gets_its_own_answer():
    answers, batches = held_up(lambda items: [10 * item for item in items])
    assert [answer.result() for answer in answers] == [0, 10, 20, 30, 40]
    assert batches == [[0], [1, 2, 3, 4]]


def test_an_error_reaches_every_caller_in_its_batch():
    answers, _ = held_up(lambda items: [1 / (item - 3) for item in items])
    assert answers[0].result() == pytest.approx(-1 / 3)
    assert [type(answer.exception()) for answer in answers[1:]] == [ZeroDivisionError] * 4
