import time

from asrun.core.threads import Cores, thread_pool


def test_no_more_cores_are_taken_than_there_are():
    cores, taken, totals = Cores(3), [], []

    def work(shares):
        with cores.taking(shares):
            taken.append(shares)
            totals.append(sum(taken))
            time.sleep(0.002)
            taken.remove(shares)

    with thread_pool(6) as pool:
        list(pool.map(work, [1, 3, 1, 1] * 10))
    assert len(totals) == 40
    assert max(totals) == 3
