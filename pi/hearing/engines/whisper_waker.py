"""Finds a wake phrase by how likely Whisper holds it to be, which stays telling where a transcript is nonsense."""

import numpy as np

from pi.hearing.audio import RATE, Samples
from pi.hearing.echoes import without_echo
from pi.hearing.engines.protocols import Wake
from pi.hearing.engines.whisper import OPENING_WINDOW, Guess, Whisper, Window, murmur
from pi.hearing.transcripts import ROUGHLY_ALIKE, WakePhrase

# Evidence is the phrase's log-probability, less what it has in mere noise. Ordinary talk may share a part of it, and
# often shares "in my", so each threshold is a constant, a step for each further token, and a step for each common one.
SPOTTED, PLAUSIBLE, SURE = (1.5, 0.3, 1.5), (2.5, 0.5, 3.0), (5.5, 0.7, 3.8)
COMMON_TOKENS = 1500  # they are numbered from the commonest
PROMPTED_WEIGHT = 0.6  # of the phrase's log-probability when Whisper is told to expect it
PROMPTED_USUAL = -8.0
ECHO_HIDES = 2.0  # of the evidence, at most
OUTDONE_BY = 6.0  # in log-probability
CLEARLY_HEARD = -0.6  # a token's mean log-probability
RIVAL_LIKELIHOODS, RIVAL_FAVOURS = (-2.2, -1.2, -0.9), (1.5, -2.0, -3.0)  # of other words; the evidence gained
SKIM_TOKENS = 8


class WhisperWaker:
    """The smallest model hears every opening, and the one that transcribes gives a second opinion."""

    def __init__(self, phrase: WakePhrase, spotter: Whisper, judge: Whisper) -> None:
        self._phrase, self._spotter, self._judge = phrase, spotter, judge
        self._tokens = spotter.tokens(phrase.written)
        self._common = sum(token < COMMON_TOKENS for token in self._tokens)
        noises = (murmur(), np.random.default_rng(0).normal(0, 1000, 2 * RATE).astype(np.int16))
        filled = (spotter.encode_opening(np.resize(noise, round(OPENING_WINDOW * RATE))) for noise in noises)
        self._spotter_in_noise = np.mean([self._plain(spotter, window) for window in filled])
        self._judge_in_noise = np.mean([self._plain(judge, judge.encode_tightly(noise)) for noise in noises])

    def spots(self, samples: Samples) -> bool:
        evidence = self._plain(self._spotter, self._spotter.encode_opening(samples)) - self._spotter_in_noise
        return bool(evidence > self._threshold(SPOTTED))

    def confirm(self, samples: Samples, *, over_talk: bool) -> Wake | None:
        window, phrase = self._judge.encode_tightly(samples), self._phrase
        evidence = self._evidence(window)
        if self._threshold(PLAUSIBLE) - ECHO_HIDES < evidence <= self._threshold(SURE):
            evidence = max(evidence, self._evidence(self._judge.encode_tightly(without_echo(samples))))
        if evidence < self._threshold(PLAUSIBLE):
            return None
        skimmed = self._judge.decode(window, most_tokens=SKIM_TOKENS)[0]
        is_clear = skimmed.likelihood > CLEARLY_HEARD
        if phrase.command_in(skimmed.text, over_talk=over_talk) is not None:
            return Wake(phrase, True, over_talk)
        if self._common and self._is_outdone(window, phrase.rival_in(skimmed.text)):
            return None
        is_near = phrase.command_in(skimmed.text, over_talk=over_talk, at_least=ROUGHLY_ALIKE) is not None
        is_strong = evidence + self._favour(skimmed) > self._threshold(SURE)
        if is_clear and (phrase.is_in(skimmed.text) or not (is_near or is_strong)):
            return None
        return Wake(phrase, bool(is_strong and not is_clear and not phrase.is_in(skimmed.text)), over_talk)

    def _evidence(self, window: Window) -> float:
        hearings = self._hearings(window)
        plain = sum(self._plain(*hearing) for hearing in hearings) - self._spotter_in_noise - self._judge_in_noise
        prompted = sum(self._prompted(*hearing) - PROMPTED_USUAL for hearing in hearings)
        return float(plain + PROMPTED_WEIGHT * prompted) / len(hearings)

    def _favour(self, skimmed: Guess) -> float:
        """Far talk in noise may give as much evidence as a far wake phrase, but a run of other words fits it too."""
        favour = float(np.interp(skimmed.likelihood, RIVAL_LIKELIHOODS, RIVAL_FAVOURS))
        return favour if len(skimmed.text.split()) > len(self._phrase.text.split()) else max(0, favour)

    def _is_outdone(self, window: Window, rival: str) -> bool:
        """By words such as "in my view", which share much of its evidence. A rarer phrase would always lose thus."""
        if not rival:
            return False
        fits = [whisper.fit(heard, [rival, self._phrase.written]) for whisper, heard in self._hearings(window)]
        return bool(np.mean([theirs.likelihood - ours.likelihood for theirs, ours in fits]) > OUTDONE_BY)

    def _hearings(self, window: Window) -> list[tuple[Whisper, Window]]:
        return [(self._spotter, self._spotter.encode_opening(window.samples)), (self._judge, window)]

    def _plain(self, whisper: Whisper, window: Window) -> float:
        return whisper.fit(window, [self._phrase.written])[0].likelihood

    def _prompted(self, whisper: Whisper, window: Window) -> float:
        return whisper.fit(window, [self._phrase.written], prompt=f"{self._phrase.written},")[0].likelihood

    def _threshold(self, rule: tuple[float, float, float]) -> float:
        return rule[0] + rule[1] * (len(self._tokens) - 1) + rule[2] * self._common
