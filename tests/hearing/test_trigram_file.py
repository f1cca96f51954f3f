import random
from pathlib import Path

import pytest
from pocketsphinx import LogMath, NGramModel, get_model_path

from pi.hearing.trigram_file import TrigramFile

TALK = "<s> i don't know what you want to eat but she's fond of the zydeco 'bout zyuganov's qqq zzz é ! a </s>"


def test_it_gives_what_the_librarys_own_reader_does():
    path = get_model_path("en-us/en-us.lm.bin")
    ours, theirs, words, chance = TrigramFile(Path(path)), NGramModel.readfile(path), TALK.split(), random.Random(0)
    grams = [words[at : at + length][::-1] for length in (1, 2, 3) for at in range(len(words))]
    for gram in grams + [chance.choices(words, k=3) for _ in range(500)]:
        assert ours.chance(gram) == pytest.approx(LogMath().exp(theirs.prob(gram)), rel=1e-3, abs=0), gram
