import pytest

from asrun.core.transcript import Turn
from asrun.stories.anchor import find_anchor, find_shifts


def running_order(order):
    """ "A10 R30" is A for 10 s, then R for 30 s."""
    turns, now = [], 0
    for item in order.split():
        turns.append(Turn(now, now + int(item[1:]), item[0]))
        now = turns[-1].end
    return turns


@pytest.mark.parametrize(
    ("order", "anchor"),
    [
        ("A60", "A"),
        ("A10 R90 G20 R60 A10 S90 H20 S60 A10", "A"),
        ("A15 R30 G10 R30 H10 R30 J10 R20 A5", "A"),
        ("Z5 A20 R100 A20 S100 A20 T100 A20 U100 A20 Y5", "A"),
        ("A5 G60 A5 G60 A5 G60 A5", "A"),
        ("A30 B30 C30", None),
        ("", None),
    ],
    ids=["alone", "talks least", "one report", "between idents", "interview", "nobody returns", "nobody speaks"],
)
def test_anchor(order, anchor):
    assert find_anchor(running_order(order)) == anchor


def test_co_presenters_are_found_but_a_returning_reporter_is_not_one():
    order = "A20 R60 B20 S60 A20 T60 B20 U60 A20 R60 B20 V60 A20 W60 B20 A5"
    assert {shift.presenters for shift in find_shifts(running_order(order))} == {("A", "B")}


def test_each_programme_of_a_long_log_has_its_own_anchor():
    hours = ["".join(f"{anchor}30 {reporter}150 " for reporter in "KLMNOPQRST" * 2) for anchor in "ABB"]
    turns = running_order("".join(hours))
    leads = {shift.start // 600: shift.presenters[0] for shift in find_shifts(turns)}
    assert (leads[2], leads[9]) == ("A", "B")
    assert find_anchor(turns) == "B"
