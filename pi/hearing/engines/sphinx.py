"""Spots a word in the midst of other speech, with PocketSphinx's keyword search."""

from pocketsphinx import Decoder

from notes_connector.text.sounds.pronounce import look_up
from pi.hearing.audio import RATE, Samples

STEPS_PER_SECOND = 100
# Loose enough for a voice in a noisy room. A path's score falls with its length, so the threshold goes by the sound.
EXPONENT_PER_SOUND = -7
# Typical of speech. From its own default, the decoder takes several seconds to settle.
CEPSTRAL_MEAN = "52,2,-2,8,-4,-1,-7,-2,-1,2,-4,2,0"
STEPS_PER_SOUND = 4  # at the quickest
SETTLING = 36  # steps
LONGEST_RUN = 120 * STEPS_PER_SECOND  # the decoder's list of fits mustn't grow without end


class SphinxSpotter:
    def __init__(self, word: str) -> None:
        phones = look_up(word)[0]
        sounds = len(phones.split())
        threshold = 10.0 ** (EXPONENT_PER_SOUND * sounds)
        self._decoder = Decoder(lm=None, dict=None, loglevel="FATAL", kws_threshold=threshold, beam=1e-80)
        self._decoder.add_word(word, phones)
        self._decoder.add_keyphrase("word", word)
        self._decoder.activate_search("word")
        self._decoder.set_cmn(CEPSTRAL_MEAN)
        self._decoder.start_utt()
        self._shortest = STEPS_PER_SOUND * sounds
        self._now = 0  # in steps, as is the next
        self._reported_until = 0

    def feed(self, frame: Samples) -> float | None:
        """How many seconds ago the word began. A loose threshold is passed early, so it waits for the best fit."""
        self._decoder.process_raw(frame.tobytes())
        self._now += len(frame) * STEPS_PER_SECOND // RATE
        fits = [
            fit
            for fit in self._decoder.seg() or ()
            if fit.end_frame > self._reported_until and fit.end_frame - fit.start_frame >= self._shortest
        ]
        if not fits:
            if self._now > LONGEST_RUN:
                self.reset()
            return None
        best = max(fits, key=lambda fit: fit.prob)
        if self._now < best.end_frame + SETTLING:
            return None
        self._reported_until = best.end_frame
        return float(self._now - best.start_frame) / STEPS_PER_SECOND

    def reset(self) -> None:
        if self._now:
            self._decoder.end_utt()
            self._decoder.start_utt()
            self._now = self._reported_until = 0
