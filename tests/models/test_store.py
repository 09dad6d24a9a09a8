import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from asrun.core.errors import ModelError
from asrun.models.store import MANIFEST, HubModel, ModelStore


def build(source, target):
    time.sleep(0.1)
    (target / "graph").write_bytes((source / "weights").read_bytes().upper())


MODEL = HubModel("toy", "maker/toy", "abc", "CC0", ("weights",), 3, 3, build)


@pytest.fixture
def downloads(monkeypatch):
    names = []

    def download(repository, name, local_dir, **_):
        names.append(name)
        local_dir.mkdir(parents=True, exist_ok=True)
        (local_dir / name).write_bytes(b"abc")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    return names


def test_two_at_once_download_once_and_say_the_size(tmp_path, downloads, caplog):
    with ThreadPoolExecutor(2) as pool:
        folders = list(pool.map(lambda _: ModelStore(tmp_path).fetch(MODEL), range(2)))
    assert [(folder / "graph").read_bytes() for folder in folders] == [b"ABC"] * 2
    assert downloads == ["weights"]
    assert "maker/toy (0.00 GB, CC0)" in caplog.text
    assert [folder.name for folder in tmp_path.iterdir() if folder.is_dir()] == ["toy"]


def test_an_interrupted_build_is_not_taken_for_a_model(tmp_path, downloads):
    def interrupted(source, target):
        (target / "half").touch()
        raise KeyboardInterrupt

    store = ModelStore(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        store.fetch(replace(MODEL, build=interrupted))
    assert not store.has(MODEL)
    assert {file.name for file in store.fetch(MODEL).iterdir()} == {"graph", MANIFEST}


def test_a_copied_folder_serves_offline_and_a_short_copy_is_named(tmp_path, downloads):
    copy = shutil.copytree(ModelStore(tmp_path / "here").fetch(MODEL), tmp_path / "there" / "toy")
    offline = ModelStore(tmp_path / "there", download=False)
    assert offline.fetch(MODEL) == copy
    (copy / "graph").write_bytes(b"A")
    with pytest.raises(ModelError, match="graph is incomplete"):
        offline.fetch(MODEL)
    assert offline.remove(MODEL)
    with pytest.raises(ModelError, match="asrun models fetch toy"):
        offline.fetch(MODEL)


def test_a_newer_format_is_refused(tmp_path, downloads):
    (ModelStore(tmp_path).fetch(MODEL) / MANIFEST).write_text(json.dumps({"format_version": 3}), encoding="utf-8")
    with pytest.raises(ModelError, match="newer asrun"):
        ModelStore(tmp_path).fetch(MODEL)


def test_the_disk_is_checked_first(tmp_path, downloads):
    with pytest.raises(ModelError, match=r"needs 1000000\.00 GB"):
        ModelStore(tmp_path).fetch(replace(MODEL, download_bytes=10**15))
    assert not downloads


def test_a_folder_of_the_first_format_opens(tmp_path, downloads):
    manifest = ModelStore(tmp_path).fetch(MODEL) / MANIFEST
    manifest.write_text(json.dumps({"format_version": 1, "files": {"graph": 3}}), encoding="utf-8")
    assert ModelStore(tmp_path, download=False).fetch(MODEL) == manifest.parent
