"""Spots a phrase with PocketSphinx's keyword search."""

from pocketsphinx import Decoder

from notes_connector.core.errors import NotesError
from notes_connector.memory.name_sounds import WORD
from notes_connector.text.sounds.letter_sounds import plain_letters
from notes_connector.text.sounds.pronounce import ARPABET, look_up, pronounce
from pi.hearing.audio import RATE, Samples
from pi.hearing.engines.protocols import Spotting

STEPS_PER_SECOND = 100
# Loose enough for a voice in a noisy room. A path's score falls with its length, so the threshold goes by the sound.
EXPONENT_PER_SOUND = -7
# Typical of speech. From its own default, the decoder takes several seconds to settle.
CEPSTRAL_MEAN = "52,2,-2,8,-4,-1,-7,-2,-1,2,-4,2,0"
CLEAR_FIT = 0.8  # by the decoder's measure, which other speech seldom reaches
STEPS_PER_SOUND = 4  # at the quickest
SETTLING = 36  # steps
LONGEST_RUN = 120 * STEPS_PER_SECOND  # the decoder's list of fits mustn't grow without end
_PHONES = {sound: phone for phone, sound in ARPABET.items()}


class SphinxSpotter:
    def __init__(self, phrase: str) -> None:
        words = {word: _phones(word) for word in WORD.findall(plain_letters(phrase))}
        if not words or not all(words.values()):
            raise NotesError(f'I can\'t tell how "{phrase}" sounds.', "Choose a wake phrase of English words.")
        sounds = sum(len(phones.split()) for phones in words.values())
        threshold = 10.0 ** max(-75, EXPONENT_PER_SOUND * sounds)
        self._decoder = Decoder(lm=None, dict=None, loglevel="FATAL", kws_threshold=threshold, beam=1e-80)
        for word, phones in words.items():
            self._decoder.add_word(word, phones)
        self._decoder.add_keyphrase("phrase", " ".join(WORD.findall(plain_letters(phrase))))
        self._decoder.activate_search("phrase")
        self._decoder.set_cmn(CEPSTRAL_MEAN)
        self._decoder.start_utt()
        self._shortest = STEPS_PER_SOUND * sounds
        self._now = 0  # in steps, as is the next
        self._reported_until = 0

    def feed(self, frame: Samples) -> Spotting | None:
        """A loose threshold is first passed part-way through the phrase, so it waits for the best fit."""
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
        return Spotting((self._now - best.start_frame) / STEPS_PER_SECOND, clear=best.prob >= CLEAR_FIT)

    def reset(self) -> None:
        if self._now:
            self._decoder.end_utt()
            self._decoder.start_utt()
            self._now = self._reported_until = 0


def _phones(word: str) -> str:
    if listed := look_up(word):
        return listed[0]
    return " ".join(_PHONES[sound] for sound in pronounce([word])[word][0] if sound in _PHONES)
