"""Where networks run."""

from asrun.core.errors import OptionError

DEVICES = ("cpu", "cuda")


def check_name(device: str) -> None:
    if device not in DEVICES:
        raise OptionError(f"there is no device {device!r}; choose {' or '.join(DEVICES)}")


def check_cuda() -> None:
    import torch

    if not torch.cuda.is_available():
        raise OptionError("torch finds no CUDA device; install its CUDA build and a driver, or leave out --device")
