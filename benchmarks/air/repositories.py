"""Reading the public repositories at their pinned commits, and cloning those that are missing. Needs git."""

import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

SOURCES = tomllib.loads(Path(__file__).with_name("sources.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Repository:
    folder: Path
    commit: str

    def paths(self, pattern: str) -> list[str]:
        listing = _git(self.folder, "ls-tree", "-r", "-z", "--name-only", self.commit).decode().split("\0")[:-1]
        return [path for path in listing if re.fullmatch(pattern, path)]

    def read(self, path: str) -> bytes:
        return _git(self.folder, "cat-file", "blob", f"{self.commit}:{path}")

    def text(self, path: str) -> str:
        return self.read(path).decode(errors="replace")


def open_repository(name: str, repos: Path, *, clone: bool) -> Repository:
    """The copy of OWNER/NAME that lies in `repos` as OWNER+NAME/repo, bare or not."""
    folder, commit = repos / name.replace("/", "+") / "repo", SOURCES[name]["commit"]
    if not folder.exists():
        if not clone:
            sys.exit(f"{folder} is missing; clone {name} there, or leave out REPOS")
        print(f"Cloning {name}: {SOURCES[name]['credit']}", file=sys.stderr)
        _clone(f"https://github.com/{name}", commit, folder)
    return Repository(folder, commit)


def _clone(url: str, commit: str, folder: Path) -> None:
    """A partial clone of one commit. Few of its files are wanted, and git fetches each when it is first read."""
    unfinished = folder.with_suffix(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    _git(unfinished, "init", "--quiet", "--bare")
    _git(unfinished, "remote", "add", "origin", url)
    _git(unfinished, "fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", f"{commit}:refs/heads/pinned")
    unfinished.rename(folder)


def _git(folder: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    if done.returncode:
        sys.exit(f"git {arguments[0]} failed in {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
