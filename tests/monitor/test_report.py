import csv
import re
from dataclasses import replace
from datetime import date
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from typer.testing import CliRunner

from asrun.cli.app import app
from asrun.core.errors import InputError, OptionError
from asrun.core.transcript import Spot
from asrun.formats.result import read_result
from asrun.monitor import report
from asrun.monitor.archive import append_line
from asrun.settings.file import read_settings
from tests.monitor.watching import BULLETIN, BULLETIN_SECONDS, Broadcast, SimulatedClock, encoded, watcher_of
from tests.pipeline.stand_ins import MINISTER


@pytest.fixture
def air(stand_ins, tmp_path):
    """Two bulletins before midnight and one after, with the stream lost between them."""
    clock, sound = SimulatedClock.at("2026-03-01T23:50:00.3+00:00"), encoded(BULLETIN)
    list(watcher_of({"R&B fm": Broadcast(clock, [sound, 100, sound, 900, sound])}, tmp_path / "air", clock).alerts())
    return tmp_path / "air"


def table(air, name, day="2026-03-01"):
    with (air / f"reports/{day}-{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tags_of(page):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page.read_text(encoding="utf-8"))
    return tags


def test_a_days_report(air):
    assert CliRunner().invoke(app, ["report", str(air), "--date", "2026-03-01"]).exit_code == 0
    assert [(row["time"], row["sentence"]) for row in table(air, "mentions")] == [
        ("2026-03-01 23:50:10+00:00", MINISTER),
        ("2026-03-01 23:52:15+00:00", MINISTER),
    ]
    gaps = table(air, "gaps")
    assert [float(gap["seconds"]) for gap in gaps] == pytest.approx([100, 500 - 2 * BULLETIN_SECONDS], abs=0.5)
    assert all("the stream is lost" in gap["reason"] for gap in gaps)
    shares = {(row["kind"], row["name"][:10]): float(row["percent"]) for row in table(air, "shares")}
    assert shares["speech", ""] == pytest.approx(100 * 32 * 0.48 / BULLETIN_SECONDS, abs=3)
    assert shares["speaker", "SPEAKER_00"] == pytest.approx(2.2 * shares["speaker", "SPEAKER_01"], rel=0.1)
    assert sum(row["kind"] == "speech" for row in table(air, "log")) == 6
    links = [tag["href"] for name, tag in tags_of(air / "reports/2026-03-01.html") if name == "a"]
    assert sum(link.endswith(".mp3") for link in links) == 2
    assert all((air / "reports" / unquote(link.partition("#")[0])).exists() for link in links)


def test_a_gap_over_midnight_and_a_day_with_no_recording(air):
    now = SimulatedClock.at("2026-03-03T06:00+00:00").now()
    report.write_report(air, None, now)
    first, last = table(air, "gaps", "2026-03-02")
    assert (first["start"], last["end"]) == ("2026-03-02 00:00:00+00:00", "2026-03-03 00:00:00+00:00")
    assert "the stream is lost" in first["reason"]
    report.write_report(air, date(2026, 3, 3), now)
    assert [row["seconds"] for row in table(air, "gaps", "2026-03-03")] == ["21600.0"]
    with pytest.raises(InputError, match="from 2026-03-01 to 2026-03-02"):
        report.write_report(air, date(2026, 2, 1), now)


def test_spots_are_counted(air, monkeypatch):
    spots = (Spot(1, 3, "Soap"), Spot(3, 5, "Soap", cut_short=True), Spot(9, 10, "Cars"))
    monkeypatch.setattr(report, "read_result", lambda path: replace(read_result(path), spots=spots))
    report.write_report(air, date(2026, 3, 1), 2e9)
    counts = [(row["spot"], row["plays"], row["cut_short"]) for row in table(air, "spots")]
    assert counts == [("Soap", "4", "2"), ("Cars", "2", "0")]
    assert [row["detail"] for row in table(air, "plays")] == ["", "cut short", ""] * 2
    assert sum(row["kind"] == "spot" for row in table(air, "log")) == 6


def test_text_stays_text_and_damage_is_passed_over(air):
    with (log := air / "alerts/2026-03-01.jsonl").open("ab") as file:
        file.write(b'{"id": "cut sh')
    text = "=1+1<script>alert(1)</script>"
    append_line(log, {"id": "a", "station": text, "time": "2026-03-01T23:59Z", "term": text, "sentence": text})
    min(air.glob("R*/*/*.json")).write_bytes(b"{")
    report.write_report(air, date(2026, 3, 1), 2e9)
    assert table(air, "mentions")[-1]["term"] == f"'{text}"
    assert table(air, "log")[0]["kind"] == "not transcribed"
    assert "script" not in dict(tags_of(air / "reports/2026-03-01.html"))


def test_stations_in_the_settings(tmp_path):
    text = 'keep = 7\n[stations]\nfm = "logger"\n"Radio 2" = { source = "udp://127.0.0.1:9", language = "tr" }'
    (file := tmp_path / "asrun.toml").write_text(text, encoding="utf-8")
    assert [(one.name, one.source, one.keywords) for one in read_settings(file).values["stations"]] == [
        ("fm", str(tmp_path / "logger"), {}),
        ("Radio 2", "udp://127.0.0.1:9", {"language": "tr"}),
    ]
    for wrong in ("keep = 7", 'music = "jingles"', '"../x" = "a"', 'x = { source = "a", threads = 2 }'):
        file.write_text(f"[stations]\n{wrong}", encoding="utf-8")
        with pytest.raises(OptionError, match="stations is wrong"):
            read_settings(file)


def test_only_the_tables_have_the_apostrophe_that_disarms_a_formula(air, monkeypatch):
    monkeypatch.setattr(report, "read_result", lambda path: replace(read_result(path), spots=(Spot(1, 3, "+Plus"),)))
    page, *_ = report.write_report(air, date(2026, 3, 1), 2e9)
    assert {row["name"] for row in table(air, "log") if row["kind"] == "spot"} == {"'+Plus"}
    assert set(re.findall(r">([^>]*Plus)", page.read_text(encoding="utf-8"))) == {"+Plus"}
