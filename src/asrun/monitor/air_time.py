"""When each packet of a live stream went to air, judged by when the packets arrive."""

from collections.abc import Iterator

from asrun.audio.streams import CodedSound
from asrun.monitor.clock import Clock

Timed = tuple[float, CodedSound]

# All in seconds.
MOST_DRIFT = 2.0
"""A greater difference between two clocks means that sound was lost, or that one of them was set."""
_BURST_WAIT, _LONGEST_BURST = 1.0, 30.0
_REVIEW = 60.0
_MOST_SLEW = 0.02
"""At each review. It follows a sound card that is 300 parts in a million out, and is under MOST_DRIFT in an hour."""
_MOST_LAG = 10.0
"""A stream that stays later than this has lost sound without saying so."""


def air_times(stream: Iterator[CodedSound], clock: Clock) -> Iterator[Timed]:
    """Each packet with its time. Times run on with the sound, and jump where sound is lost or the clock is set.

    A packet can be delayed but never early, so it is the earliest of many that shows the stream's place on the clock.
    """
    burst, time = _burst(stream, clock)
    for sound in burst:
        yield time, sound
        time += sound.seconds
    setting, reviewed, least_lag = clock.now() - clock.monotonic(), 0.0, float("inf")
    for sound in stream:
        now = clock.now()
        if abs(step := now - clock.monotonic() - setting) > MOST_DRIFT:
            setting, time = setting + step, time + step
        if sound.skipped > MOST_DRIFT:  # Only as far as the clock agrees, since timestamps also jump at a splice.
            time += min(sound.skipped, max(now - time, 0))
        least_lag, reviewed = min(least_lag, now - time - sound.seconds), reviewed + sound.seconds
        if reviewed >= _REVIEW:
            time += least_lag if least_lag > _MOST_LAG else min(max(least_lag, -_MOST_SLEW), _MOST_SLEW)
            reviewed, least_lag = 0.0, float("inf")
        yield time, sound
        time += sound.seconds


def _burst(stream: Iterator[CodedSound], clock: Clock) -> tuple[list[CodedSound], float]:
    """The first packets, and the time of the first. A server opens with several seconds that are already past."""
    held, seconds, began, start = list[CodedSound](), 0.0, None, float("inf")
    for sound in stream:
        held.append(sound)
        seconds, now = seconds + sound.seconds, clock.monotonic()
        began, start = now if began is None else began, min(start, now - seconds)
        if now - began >= _BURST_WAIT or seconds >= _LONGEST_BURST:
            break
    return held, start + clock.now() - clock.monotonic()
