from types import SimpleNamespace

import pytest

from asrun.monitor.air_time import MOST_DRIFT, air_times
from tests.monitor.watching import SimulatedClock


def timed(arrivals, skipped=()):
    """The air times of packets of one second, which arrive at these times."""
    clock = SimulatedClock()

    def packets():
        for number, clock.elapsed in enumerate(arrivals):
            yield SimpleNamespace(seconds=1.0, skipped=dict(skipped).get(number, 0.0))

    return [time for time, _ in air_times(packets(), clock)]


def test_a_servers_opening_burst_is_in_the_past():
    assert timed([max(number + 1, 8) for number in range(20)]) == list(range(20))


def test_segments_that_arrive_in_lumps_run_on_evenly():
    assert timed([max(number // 6 * 6 + 6, 18) for number in range(600)]) == list(range(600))


@pytest.mark.parametrize("drift", [-200e-6, 200e-6])
def test_a_sound_cards_drift_is_followed_for_a_day(drift):
    times = timed([(number + 1) * (1 + drift) for number in range(86_400)])
    assert times[-1] == pytest.approx(86_399 * (1 + drift), abs=0.1)
    assert abs(times[-1] - times[-3600] - 3599) < MOST_DRIFT


def test_a_delay_that_is_made_up_moves_nothing():
    assert timed([108 if 100 <= number < 108 else number + 1 for number in range(300)]) == list(range(300))


def test_lost_sound_moves_later_sound_at_once_if_timestamps_show_it_and_otherwise_soon():
    arrivals = [number + 1 + 20 * (number >= 100) for number in range(300)]
    assert timed(arrivals, {100: 20.0})[100] == 120
    assert timed(arrivals)[220] == 240
    assert timed(range(1, 300), {100: 5000.0})[100] == pytest.approx(100, abs=1)
