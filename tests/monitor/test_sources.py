import io
import os
import shutil
import socket
import ssl
import subprocess
import time
from base64 import b64encode
from threading import Thread

import av
import numpy as np
import psutil
import pytest

import asrun
from asrun.core.errors import InputError, OptionError
from asrun.monitor.options import named_stations
from asrun.monitor.web import open_web
from tests.monitor.servers import free_port
from tests.monitor.watching import (
    BULLETIN,
    BULLETIN_SECONDS,
    BULLETIN_TEXT,
    NAME_AT,
    encoded,
    lines,
    mentions,
    mp3,
    recorded_bytes,
    results,
    running,
    state,
    until,
    watcher_of,
)
from tests.pipeline.stand_ins import HARBOUR, MINISTER, WEATHER, programme, say

pytestmark = pytest.mark.usefixtures("stand_ins")


@pytest.fixture(autouse=True)
def no_turnover(monkeypatch):
    """These run by the real clock, whose hour would otherwise cut a word in one run of a hundred."""
    monkeypatch.setattr("asrun.monitor.clock.Clock.next_hour", lambda _, moment: moment + 3600)


def text(folder):
    return " ".join(result.text for result in results(folder) if result.text)


def packets(source):
    with av.open(source) as container:
        return [bytes(packet) for packet in container.demux(audio=0) if packet.size]


@pytest.mark.parametrize(
    ("container", "codec", "rate", "suffix"),
    [
        ("mp3", "mp3", 44_100, ".mp3"),
        ("adts", "aac", 44_100, ".aac"),
        ("ogg", "libopus", 48_000, ".opus"),
        ("flac", "flac", 16_000, ".oga"),
        ("mpegts", "mp2", 48_000, ".mp2"),
        ("mpegts", "eac3", 48_000, ".eac3"),
        ("wav", "pcm_s16le", 16_000, ".wav"),
        ("matroska", "pcm_s16be", 16_000, ".mka"),
    ],
)
def test_a_stream_is_recorded_in_its_own_codec(web, tmp_path, container, codec, rate, suffix):
    web.streams["/live"] = [sent := encoded(BULLETIN, container, codec, rate)]
    with running(watcher_of([f"fm={web.url}/live"], tmp_path / "air")) as alerts:
        until(lambda: results(tmp_path / "air"))
    (recording,) = (tmp_path / "air/fm").glob(f"*/*{suffix}")
    assert b"".join(packets(str(recording))) == b"".join(packets(io.BytesIO(sent)))
    assert text(tmp_path / "air") == BULLETIN_TEXT
    assert [alert["offset"] for alert in mentions(alerts)] == [pytest.approx(NAME_AT, abs=0.2)]
    assert [alert for alert in alerts if alert["kind"] == "lost_stream" and "term" not in alert]


def test_a_file_on_the_web_is_read_once(web, tmp_path):
    web.files["/news.mp3"] = mp3(BULLETIN)
    alerts = list(watcher_of([f"{web.url}/news.mp3"], tmp_path / "air").alerts())
    assert [alert["kind"] for alert in alerts] == ["mention"]
    assert text(tmp_path / "air") == BULLETIN_TEXT


def test_a_recording_in_the_place_of_a_stream_does_not_end_the_watch(web, tmp_path):
    web.streams["/live"] = [mp3(BULLETIN)]
    with running(watcher_of([f"{web.url}/live"], tmp_path / "air")) as alerts:
        until(lambda: len(alerts) == 2)
        web.files["/live"], asked = mp3(BULLETIN), len(web.asked)
        until(lambda: len(web.asked) >= asked + 2, 20)
    assert text(tmp_path / "air") == BULLETIN_TEXT


@pytest.mark.parametrize("kind", ["mpegts", "fmp4"])
def test_hls(web, tmp_path, kind):
    (served := tmp_path / "hls").mkdir()
    encoded(BULLETIN, "hls", "aac", 44_100, str(served / "live.m3u8"), hls_list_size="0", hls_segment_type=kind)
    web.files = {f"/{path.name}": path.read_bytes() for path in served.iterdir()}
    assert len(mentions(watcher_of([f"{web.url}/live.m3u8"], tmp_path / "air").alerts())) == 1
    assert text(tmp_path / "air") == BULLETIN_TEXT


@pytest.mark.parametrize("name", ["live.m3u8", "news.mp3"])
def test_https_needs_a_trusted_certificate(web, tmp_path, monkeypatch, name):
    if not shutil.which("openssl"):
        pytest.skip("there is no openssl to make a certificate")
    making = (
        "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *making.split()], cwd=tmp_path, check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(tmp_path / "cert", tmp_path / "key")
    web.context, url = context, f"{web.url.replace('http', 'https')}/{name}"
    (served := tmp_path / "hls").mkdir()
    encoded(BULLETIN, "hls", "aac", 44_100, str(served / "live.m3u8"), hls_list_size="0")
    web.files = {f"/{path.name}": path.read_bytes() for path in served.iterdir()} | {"/news.mp3": mp3(BULLETIN)}
    web.files["/live.m3u8"] = web.files["/live.m3u8"].replace(b"live0.ts", f"file://{served}/live5.ts".encode())
    if name == "live.m3u8":
        with pytest.raises(InputError):
            open_web(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    with running(watcher_of([url], tmp_path / "air")):
        until(lambda: results(tmp_path / "air"), 20)
    assert text(tmp_path / "air") == BULLETIN_TEXT


def test_a_live_playlist_that_stops_is_lost_and_its_last_segments_are_not_repeated(web, tmp_path, monkeypatch):
    monkeypatch.setattr("asrun.monitor.web.HLS_TIMEOUT", 1.0)
    (served := tmp_path / "hls").mkdir()
    encoded(BULLETIN, "hls", "aac", 44_100, str(served / "live.m3u8"), hls_time="9", hls_flags="omit_endlist")
    web.files = {f"/{path.name}": path.read_bytes() for path in served.iterdir()}
    with running(watcher_of([f"{web.url}/live.m3u8"], tmp_path / "air")) as alerts:
        until(lambda: web.asked.count("/live0.ts") >= 3, 30)
    assert sorted(alert["kind"] for alert in alerts) == ["lost_stream", "mention"]
    assert [result.text for result in results(tmp_path / "air")] == [BULLETIN_TEXT]


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:30\n#EXTINF:25,\nfile://{path}\n#EXT-X-ENDLIST\n"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:30\n#EXTINF:25,\ncrypto+file://{path}\n#EXT-X-ENDLIST\n"),
        ("a.m3u", "file://{path}\n"),
        ("a.pls", "[playlist]\nFile1=file://{path}\n"),
        ("a.ffconcat", "ffconcat version 1.0\nfile 'file:{path}'\n"),
    ],
)
def test_a_playlist_cannot_lead_to_a_local_file(web, tmp_path, name, playlist):
    (private := tmp_path / "private.mp3").write_bytes(mp3(BULLETIN))
    (tmp_path / name).write_text(content := playlist.format(path=private), encoding="utf-8")
    web.files[f"/{name}"] = content.encode()
    with running(watcher_of([f"{web.url}/{name}", str(tmp_path / name)], tmp_path / "air")) as alerts:
        until(lambda: alerts)
    assert {alert["kind"] for alert in alerts} == {"lost_stream"}
    assert not recorded_bytes(tmp_path / "air", "")


@pytest.mark.parametrize(("name", "playlist"), [("a.m3u", "#EXTM3U\r\n{}\r\n"), ("a.pls", "[playlist]\nX=1\nFile1={}")])
def test_a_stations_playlist_is_followed(web, tmp_path, name, playlist):
    web.files = {f"/{name}": playlist.format(f"{web.url}/news.mp3?a=1").encode(), "/news.mp3?a=1": mp3(BULLETIN)}
    assert len(mentions(watcher_of([f"{web.url}/{name}"], tmp_path / "air").alerts())) == 1


def test_a_transport_stream_changes_its_codec(web, tmp_path):
    parts = [(HARBOUR, "mp2"), (MINISTER, "ac3")]
    web.streams["/live"] = [b"".join(encoded(programme(say(0, s)), "mpegts", codec, 48_000) for s, codec in parts)]
    with running(watcher_of([f"{web.url}/live"], tmp_path / "air")):
        until(lambda: len(results(tmp_path / "air")) >= 2)
    assert text(tmp_path / "air") == f"{HARBOUR} {MINISTER}"
    assert [result.media.tracks[0].codec for result in results(tmp_path / "air")][-1] == "ac3"


def test_a_pipe_changes_its_codec(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    later = np.concatenate([say(0, WEATHER), say(0, WEATHER), programme(say(1, MINISTER))])
    sent = mp3(programme(say(0, HARBOUR))) + encoded(later, "adts", "aac", 44_100)
    with running(watcher_of([str(pipe)], tmp_path / "air")):
        pipe.write_bytes(sent)
        until(lambda: MINISTER in text(tmp_path / "air"))
    assert HARBOUR in text(tmp_path / "air")


def test_a_chained_ogg_stream_plays_through(web, tmp_path):
    links = [encoded(programme(say(0, sentence)), "ogg", "libopus", 48_000) for sentence in (HARBOUR, MINISTER)]
    web.streams["/live"] = [b"".join(links)]
    with running(watcher_of([f"{web.url}/live"], tmp_path / "air")) as alerts:
        until(lambda: any(alert["kind"] == "lost_stream" for alert in alerts))
    assert text(tmp_path / "air") == f"{HARBOUR} {MINISTER}"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_udp_from_this_computer_is_open_to_no_other(tmp_path, host):
    def bound():
        return [one for one in psutil.Process().net_connections("udp") if one.laddr.port == port]

    port, sent = free_port(socket.SOCK_DGRAM), encoded(np.tile(BULLETIN, 2), "mpegts", "mp2", 48_000)
    with running(watcher_of([f"tv=udp://{host}:{port}"], tmp_path / "air")) as alerts:
        until(bound)
        (receiver,) = bound()
        assert receiver.laddr.ip in ("127.0.0.1", "::1")
        with socket.socket(receiver.family, socket.SOCK_DGRAM) as sender:
            for first in range(0, len(sent), 1316):
                sender.sendto(sent[first : first + 1316], receiver.laddr)
                time.sleep(0.002)
        until(lambda: mentions(alerts))
    assert MINISTER in text(tmp_path / "air")


def test_srt(tmp_path, unavailable):
    ffmpeg = shutil.which("ffmpeg")
    if not ffmpeg or "srt" not in subprocess.run([ffmpeg, "-protocols"], capture_output=True, text=True).stdout.split():
        unavailable("there is no ffmpeg with SRT")
    (sent := tmp_path / "sent.ts").write_bytes(encoded(np.tile(BULLETIN, 2), "mpegts", "mp2", 48_000))
    url = f"srt://127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
    sending = [
        "-readrate",
        "12",
        "-stream_loop",
        "-1",
        "-i",
        sent,
        "-c",
        "copy",
        "-f",
        "mpegts",
        f"{url}?mode=listener",
    ]
    with subprocess.Popen([ffmpeg, "-nostdin", "-v", "quiet", *sending]) as sender:
        try:
            with running(watcher_of([url], tmp_path / "air")) as alerts:
                until(lambda: mentions(alerts))
        finally:
            sender.kill()
    assert MINISTER in text(tmp_path / "air")


def test_icecast(icecast, tmp_path):
    def broadcast(sound, kind, is_over):
        with socket.create_connection(("127.0.0.1", icecast)) as source:
            secret = b64encode(b"source:test").decode()
            head = (
                f"PUT /live HTTP/1.1\r\nAuthorization: Basic {secret}\r\nContent-Type: {kind}\r\nIce-Public: 0\r\n\r\n"
            )
            source.sendall(head.encode())
            assert b" 200 " in source.recv(1000)
            source.sendall(sound)
            until(is_over)

    air, twice = tmp_path / "air", np.tile(BULLETIN, 2)[: 35 * 16_000]
    with running(watcher_of([f"fm=http://127.0.0.1:{icecast}/live"], air)) as alerts:
        broadcast(mp3(twice[: 33 * 16_000]), "audio/mpeg", lambda: mentions(alerts))
        until(lambda: state(air, "fm")["state"] == "lost_stream")
        second = encoded(np.concatenate([twice[:32_000], np.tile(say(0, WEATHER), 7)]), "ogg", "libopus", 48_000)
        broadcast(second, "application/ogg", lambda: recorded_bytes(air, ".opus") > len(second) / 2)
    assert sorted(result.media.tracks[0].codec for result in results(air)) == ["mp3", "opus"]
    assert BULLETIN_TEXT in text(air)
    assert state(air, "fm")["state"] == "stopped"


def test_a_growing_file_is_followed_and_taken_up_again(tmp_path):
    sent, air, logger = mp3(np.tile(BULLETIN, 2)), tmp_path / "air", tmp_path / "logger.mp3"
    logger.write_bytes(sent[: len(sent) // 8])
    with running(watcher_of([logger], air)), logger.open("ab", buffering=0) as file:
        until(lambda: recorded_bytes(air, ".mp3"))
        file.write(sent[len(sent) // 8 : len(sent) // 2])
        until(lambda: recorded_bytes(air, ".mp3") > len(sent) // 2 - 2000)
    logger.write_bytes(sent)
    with running(watcher_of([logger], air)):
        until(lambda: recorded_bytes(air, ".mp3") > len(sent) - 2000)
    assert text(air) == f"{BULLETIN_TEXT} {BULLETIN_TEXT}"
    assert len(mentions(lines(air, "alerts/*.jsonl"))) == 2
    assert sum(result.duration for result in results(air)) == pytest.approx(2 * BULLETIN_SECONDS, abs=0.3)


def test_a_loggers_folder(tmp_path):
    def deliver(name, sound, age):
        (path := tmp_path / name).write_bytes(sound)
        os.utime(path, (time.time() - age, time.time() - age))
        path.replace(logger / name)

    (logger := tmp_path / "logger").mkdir()
    air, keywords = tmp_path / "air", {"name_pattern": "%Y%m%d-%H%M", "time_zone": "UTC"}
    deliver("20200101-0000.mp3", mp3(programme(say(0, WEATHER))), 86_400)
    deliver("20260301-1800.m4a", encoded(programme(say(0, HARBOUR)), "mp4", "aac", 44_100), 100)
    deliver("notes.txt", b"Nothing to hear.", 90)
    with running(watcher_of([logger], air, keywords=keywords)) as alerts:
        deliver("20260301-1900.wav", encoded(programme(say(0, MINISTER))), 50)
        until(lambda: len(results(air)) == 2)
    with running(watcher_of([logger], air, keywords=keywords)):
        deliver("20260301-2000.mp3", sound := mp3(programme(say(0, WEATHER))), 40)
        until(lambda: recorded_bytes(air, ".mp3") > len(sound) - 1000)
    assert text(air) == BULLETIN_TEXT
    assert mentions(alerts)[0]["time"].startswith("2026-03-01T19:00:02")
    assert len(list(logger.iterdir())) == 5


def test_python_gets_timed_words(tmp_path, monkeypatch):
    monkeypatch.setattr("asrun.core.private_cache.cache_folder", lambda: tmp_path / "cache")
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=pipe.write_bytes, args=(encoded(BULLETIN),), daemon=True).start()
    words = asrun.listen(pipe, delay=4, vocabulary=["Kowalski"])
    found = [next(words) for _ in BULLETIN_TEXT.split()]
    words.close()
    assert "".join(word.word for word in found).strip() == BULLETIN_TEXT
    assert found[12].start == pytest.approx(NAME_AT, abs=0.1)
    assert not list((tmp_path / "cache").rglob("*.wav"))


def test_stations_get_names_of_their_own_with_no_secret_in_them():
    sources = ["http://me:secret@example.org/live.mp3?key=secret", "http://example.org/live.aac", "BBC 4=-", "alerts"]
    assert list(named_stations(sources)) == ["BBC 4", "example-org-live", "example-org-live-2", "station-alerts"]


@pytest.mark.parametrize("source", ["FM (1)=http://me:secret@127.0.0.1/live", "me:secret@127.0.0.1/live?key=secret"])
def test_a_mistyped_source_is_refused_without_its_password(tmp_path, source):
    with pytest.raises((InputError, OptionError)) as raised:
        watcher_of([source], tmp_path / "air")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "sources", [[], ["-", "-"], ["a=x", "A=y"], ["file:///x"], ["http://x:y/"], ["reports=x"], ["a="]]
)
def test_sources_that_cannot_be_watched(sources):
    with pytest.raises(OptionError):
        named_stations(sources)
