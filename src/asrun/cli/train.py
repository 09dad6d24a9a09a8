"""`asrun train`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from asrun.cli.console import progress_bars, say
from asrun.cli.process import on_interrupt
from asrun.cli.stage_flags import Threads
from asrun.core.extras import require_extra
from asrun.formats.clock import clock
from asrun.training.options import RECIPES, TrainingOptions

_DEFAULTS = TrainingOptions()
_POOR = 50


def train(
    manifest: Annotated[Path, Argument(metavar="MANIFEST", help="JSON Lines, CSV or TSV with audio and text.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The recogniser's folder.")],
    *,
    recipe: Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(RECIPES)}.")] = _DEFAULTS.recipe,
    iterations: Annotated[
        int | None, Option(metavar="N", help="Updates of the weights.  [default: the recipe's]")
    ] = None,
    uncapped: Annotated[bool, Option("--uncapped", help="Let ACKS resize kernels freely.")] = False,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same recogniser.")] = _DEFAULTS.seed,
    language: Annotated[str, Option(metavar="CODE", help="What transcripts will name.")] = _DEFAULTS.language,
    device: Annotated[str, Option(metavar="cpu|cuda", help="Where to train.")] = _DEFAULTS.device,
    threads: Threads = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the recogniser or run that is there.")] = False,
) -> None:
    """Train your own small recogniser, for --model DIR. Run it again to resume."""
    options = TrainingOptions(
        recipe=recipe,
        iterations=iterations,
        uncapped=uncapped,
        seed=seed,
        language=language,
        device=device,
        threads=threads or None,
        overwrite=overwrite,
    )
    require_extra("train", "training", "torch", "matplotlib")
    from asrun.training import trainer

    logging.getLogger(trainer.__name__).setLevel(logging.INFO)
    with on_interrupt("Stopped. Run the same command to resume."), progress_bars() as progress:
        trained = trainer.train(manifest, output, options, progress)
    words, sentences = trained.validation.words, trained.validation.sentences
    say(
        f"Trained for {trained.iterations:,} iterations in {clock(trained.seconds)}; see {output / trainer.CURVES_NAME}"
    )
    say(f"On the held-out clips, {words.percent:.1f}% of words and {sentences.percent:.1f}% of sentences are wrong.")
    if words.percent > _POOR:
        say("That is too many to be of use: add clips, check their texts, or raise --iterations.")
    say(f"Use it with: asrun transcribe RECORDING --model {output}")
