"""The steps of each job on one programme, in order. Only here are they handed their models."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrun.core.audio import AudioSource
from asrun.core.time import Timeline
from asrun.core.transcript import Music, Transcript
from asrun.models.catalogue import LANGUAGE_IDENTIFIER, PARAKEET, VOICE_DETECTOR
from asrun.models.hub import HubModel
from asrun.pipeline import provenance, update
from asrun.pipeline.assemble import outline, removals_of, with_sentences, with_turns
from asrun.pipeline.changes import Stage
from asrun.pipeline.context import JobContext
from asrun.pipeline.drift import without_drift
from asrun.pipeline.engines import ENGINES, FALLBACK
from asrun.pipeline.excerpts import SurveyExcerpts
from asrun.pipeline.from_text import with_people, with_stories
from asrun.pipeline.languages import LanguageFallback
from asrun.pipeline.partial_text import PartialText, TextHook
from asrun.pipeline.spots import find_spots, with_other_spots, with_spots
from asrun.pipeline.stages import Stages
from asrun.pipeline.styling import continued
from asrun.pipeline.survey import Survey, survey, verified
from asrun.pipeline.windows import WindowResult, embeddings_of, plan_windows, process_windows
from asrun.pipeline.words import RecognisedWords, respelled, words_of
from asrun.recognition.calibration import Calibration
from asrun.recognition.coverage import wordless
from asrun.recognition.hallucinations import hallucinations
from asrun.recognition.routing import Passage
from asrun.recognition.windows import WindowGroup
from asrun.segmentation import neural, verifier
from asrun.segmentation.voice import possible_voice
from asrun.speakers import embedder
from asrun.speakers.diarizer import Clustering


@dataclass(frozen=True)
class Run:
    audio: AudioSource
    stages: Stages
    context: JobContext
    plan: Callable[[Survey, Calibration], list[WindowGroup]] = plan_windows
    """Chooses the windows to transcribe."""

    def transcribe(self, on_text: TextHook | None = None) -> Transcript:
        stages, context, calibration = self.stages, self.context, self.stages.engine.calibration
        language = stages.options.recognition.language

        spots = find_spots(self.audio, stages, context.progress)
        surveyed = self.survey(verify=stages.uses_encoder)
        sound, fallback = surveyed.segmentation, self._fallback(surveyed)
        # A recording without speech needs no model, and so no download.
        recogniser, diarizer = (stages.recogniser, stages.diarizer) if sound.speech else (None, None)
        first = recogniser
        if fallback and recogniser and stages.networks.has_identifier():  # To save time is no cause for a download.
            fallback, first = fallback.screened(recogniser)
        is_foreign = fallback.is_foreign if fallback else None
        style = stages.style
        stream = PartialText(sound, calibration, stages.vocabulary, style, is_foreign, on_text) if on_text else None
        windows = process_windows(
            surveyed,
            self.plan(surveyed, calibration),
            context,
            recogniser=first,
            language=language,
            embed=diarizer.embed if diarizer else None,
            on_window=stream.add if stream else None,
        )
        recognised = words_of(windows, sound, surveyed.span)
        clustering = self._clustering(surveyed, windows, recognised) if sound.speech else None

        if recogniser:
            recognised = without_drift(recognised, language, recogniser, surveyed, context)
        if fallback:
            recognised = fallback.with_foreign_speech(recognised, clustering.rough_turns() if clustering else ())
        # Only now, since a recogniser is as unsure of a language that it lacks as of a song.
        transcribed = sound.speech - recognised.untranscribed
        dropped = hallucinations(transcribed, recognised.words, sound, calibration)
        recognised, surveyed = recognised.replacing(dropped), surveyed.without(dropped)

        result = self._with_speakers(with_spots(outline(surveyed, windows), spots), clustering, recognised)
        result = with_sentences(result, respelled(recognised, result.turns or (), stages.vocabulary), style)
        if stream:
            stream.send(result.words)
        result = with_stories(with_people(result), stages.networks)
        return replace(
            result,
            unrecognised=(wordless(transcribed, recognised.words, sound) | sound.overruled).spans or None,
            made_with=self._survey_models(verify=stages.uses_encoder and bool(sound.speech))
            | (self._word_models(recognised.passages) | self._speaker_models() if recogniser else {})
            | (result.made_with or {}),
        )

    def diarize(self) -> Transcript:
        surveyed = self.survey(verify=self.stages.embeds_with_encoder)
        windows, clustering = self._clustered(surveyed, RecognisedWords(()))
        result = self._with_speakers(outline(surveyed, windows), clustering, RecognisedWords(()))
        models = self._survey_models(verify=self.stages.embeds_with_encoder and bool(windows))
        return replace(result, made_with=models | (self._speaker_models() if windows else {}))

    def segment(self) -> Transcript:
        found = self.stages.segmenter.segment(self.audio, self.context.progress)
        music = tuple(Music(span.start, span.end) for span in found.music)
        models = self._survey_models(verify=False)
        return Transcript(duration=self.audio.span.end, speech=found.speech.spans, music=music, made_with=models)

    def update(self, earlier: Transcript, changes: Collection[Stage], touched: Timeline) -> Transcript:
        """`earlier` with its music, spots and turns redone if `changes` has them, and its words in `touched`."""
        stages, result, has_words = self.stages, earlier, earlier.segments is not None
        kept = recognised = update.words_kept(earlier, self._read_from_text())

        if touched or Stage.MUSIC in changes:
            surveyed = self.survey(verify=stages.uses_encoder if has_words else stages.embeds_with_encoder)
        else:  # The turns need no more than the speech that was found before.
            surveyed = self.survey(verify=False, speech=Timeline(earlier.speech or ()))
        if Stage.MUSIC in changes:
            update.require(stages.options, ("nmf_speech", "nmf_music"))
            groups = plan_windows(surveyed, stages.engine.calibration if has_words else None)
            removal = removals_of(process_windows(surveyed, groups, self.context))
            result = with_spots(replace(result, music=surveyed.plan.music, removal=removal), result.spots)
            touched |= update.touched_by_removal(earlier.removal or (), removal)
        if Stage.SPOTS in changes:
            spots = find_spots(self.audio, stages, self.context.progress)
            result = with_other_spots(result, spots, surveyed.plan.music)
        if has_words and touched:
            result, recognised = self._recognised_again(result, kept, surveyed, touched)

        if Stage.TURNS in changes:
            _, clustering = self._clustered(surveyed, recognised)
            result = self._with_speakers(result, clustering, recognised)
            result = update.with_names_of(earlier, result, stages.options)
            result = provenance.noting(result, self._speaker_models() if clustering else {}, instead_of="embedder")

        if not has_words:
            return result
        if Stage.TURNS in changes or recognised.words != kept.words:
            result = with_sentences(result, recognised, continued(stages.style, earlier, stages.options.unavailable))
            return with_stories(with_people(result), stages.networks)
        return with_stories(result, stages.networks) if Stage.MUSIC in changes or Stage.SPOTS in changes else result

    def survey(self, *, verify: bool, speech: Timeline | None = None) -> Survey:
        """Pass 1. To `verify` the speech needs Parakeet's encoder. `speech` takes the place of what is found."""
        stages, progress, remover = self.stages, self.context.progress, self.stages.remover
        found = stages.segmenter.segment(self.audio, progress)
        # With neither speech nor a voice detector, nothing gives cause to download the verifier.
        if verify and ((detector := stages.networks.voice_detector) or found.speech):
            vad, networks = detector.probability if detector else possible_voice, stages.networks
            found = verified(found, self.audio, vad, lambda: networks.verifier.log_odds, stages.budget, progress)
        return survey(self.audio, found if speech is None else replace(found, speech=speech), remover, progress)

    def _recognised_again(
        self, result: Transcript, kept: RecognisedWords, surveyed: Survey, touched: Timeline
    ) -> tuple[Transcript, RecognisedWords]:
        """The result and its words, with the windows that reach into `touched` redone."""
        stages, context, sound = self.stages, self.context, surveyed.segmentation
        calibration, language = stages.engine.calibration, stages.options.recognition.language
        lost = stages.options.unavailable or {}
        update.require(stages.options, ("model", "nmf_speech", "nmf_music"))
        # Without the library, words under its music would come out worse than they are.
        barred = update.cleaned_with_library(result) if "music" in lost else Timeline()
        planned = plan_windows(surveyed, calibration)
        groups = update.groups_over(planned, touched, barred)
        redone = Timeline(window for group in groups for window in group.windows) - kept.untranscribed
        groups = update.groups_over(planned, redone, Timeline())  # The words at a join depend on both its windows.

        recognised = kept
        if groups:
            update.require(stages.options, () if provenance.ENTRIES in (result.made_with or {}) else ("vocabulary",))
            windows = process_windows(surveyed, groups, context, recogniser=stages.recogniser, language=language)
            new = words_of(windows, sound, surveyed.span)
            recognised = kept.replacing(redone, [word for word in new.words if redone.covers(word.middle)])
            recognised = without_drift(recognised, language, stages.recogniser, surveyed, context, within=redone)
            passages, fallback = update.passages_in(new.passages, redone), self._fallback(surveyed)
            if fallback and (foreign := update.passages_in(kept.passages, redone & sound.speech)):
                recognised = fallback.with_passages(recognised, foreign)
                passages = list(recognised.passages)
            others = update.passages_in(kept.passages, redone.gaps(surveyed.span))
            recognised = replace(recognised, passages=sorted([*others, *passages], key=lambda passage: passage.start))

            dropped = hallucinations(sound.speech & redone, recognised.words, sound, calibration) & redone
            recognised, speech = recognised.replacing(dropped), surveyed.without(dropped).segmentation.speech
            unrecognised = wordless(sound.speech & redone, recognised.words, sound) | (sound.overruled & redone)
            result = replace(
                provenance.noting(result, self._word_models(passages)),
                speech=((Timeline(result.speech or ()) - redone) | (speech & redone)).spans,
                unrecognised=((Timeline(result.unrecognised or ()) - redone) | unrecognised).spans or None,
            )
        return result, respelled(recognised, result.turns or (), stages.vocabulary)

    def _fallback(self, surveyed: Survey) -> LanguageFallback | None:
        stages = self.stages
        if stages.routing is None:
            return None
        identifier, recogniser = (lambda: stages.networks.identifier), (lambda: stages.fallback)
        languages = stages.engine.calibration.languages
        return LanguageFallback(surveyed, languages, stages.routing, identifier, recogniser, self.context)

    def _clustered(self, surveyed: Survey, recognised: RecognisedWords) -> tuple[list[WindowResult], Clustering | None]:
        """Pass 2 without a recogniser, and the clustering of its embeddings."""
        speech = surveyed.segmentation.speech
        if not speech or not (diarizer := self.stages.diarizer):
            return [], None
        windows = process_windows(surveyed, plan_windows(surveyed), self.context, embed=diarizer.embed)
        return windows, self._clustering(surveyed, windows, recognised)

    def _clustering(self, surveyed: Survey, windows: list[WindowResult], words: RecognisedWords) -> Clustering | None:
        diarizer, excerpts = self.stages.diarizer, SurveyExcerpts(surveyed, self.stages.networks, self.context)
        speech = surveyed.segmentation.speech
        return diarizer.cluster(embeddings_of(windows), speech, words.words, excerpts) if diarizer else None

    def _with_speakers(self, result: Transcript, clustering: Clustering | None, words: RecognisedWords) -> Transcript:
        if clustering is None:
            return with_turns(result, None if self.stages.options.diarization.diarizer == "none" else ())
        return with_turns(result, clustering.turns(Timeline(result.speech or ()), words.words), clustering.names)

    def _read_from_text(self) -> Collection[str]:
        """The languages for which a sentence's label comes from its text."""
        options, calibration = self.stages.options, self.stages.engine.calibration
        is_told = options.recognition.language or "model" in (options.unavailable or {})
        return calibration.languages if calibration.drifts and not is_told else ()

    def _survey_models(self, *, verify: bool) -> dict[str, str]:
        models = {"segmenter": provenance.shipped(neural.WEIGHTS)}
        if verify:
            models |= {"verifier": provenance.shipped(verifier.WEIGHTS)}
            models |= self._sources(encoder=PARAKEET, vad=VOICE_DETECTOR)
        return models

    def _word_models(self, passages: Sequence[Passage]) -> dict[str, str]:
        stages, options = self.stages, self.stages.options.recognition
        models = self._sources(recogniser=stages.engine.model(options))
        if stages.routing and passages:
            models |= self._sources(fallback_recogniser=ENGINES[FALLBACK].model(options))
            models |= self._sources("cpu", language_identifier=LANGUAGE_IDENTIFIER)
        return models

    def _speaker_models(self) -> dict[str, str]:
        if not self.stages.embeds_with_encoder:
            return {}
        return {"embedder": provenance.shipped(embedder.WEIGHTS)} | self._sources(encoder=PARAKEET)

    def _sources(self, device: str | None = None, **models: HubModel | Path) -> dict[str, str]:
        """Where each model came from, by its role. One that could not be had is left out."""
        networks = self.stages.networks
        found = {
            role: provenance.source(model, networks.store, device or networks.device) for role, model in models.items()
        }
        return {role: source for role, source in found.items() if source}
