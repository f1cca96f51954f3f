"""How words may be said: by the CMU dictionary, by espeak-ng where it is installed, and by their letters."""

import mmap
import re
import subprocess
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from notes_connector.core.regexes import regex
from notes_connector.text.sounds.letter_sounds import plain_letters, sound_out
from notes_connector.text.sounds.phonemes import VOWELS

MOST_REMEMBERED = 20_000
ESPEAK_TIMEOUT_SECONDS = 20

ARPABET = {
    "IY": "i", "IH": "I", "EY": "e", "EH": "E", "AE": "a", "AH": "@", "AA": "A", "AO": "O", "OW": "o", "UH": "U",
    "UW": "u", "ER": "@r", "AY": "AI", "AW": "AU", "OY": "OI",
    "TH": "T", "DH": "D", "SH": "S", "ZH": "Z", "CH": "C", "JH": "J", "NG": "N", "HH": "h",
} | {sound.upper(): sound for sound in "bdfgklmnprstvwyz"}  # fmt: skip
_IPA = {
    "tʃ": "C", "dʒ": "J", "eɪ": "e", "oʊ": "o", "aɪ": "AI", "aʊ": "AU", "n̩": "@n", "ɚɹ": "@r", "ɚ": "@r", "ɜ": "@r",
    "ɪ": "I", "ᵻ": "I", "ɛ": "E", "æ": "a", "ə": "@", "ɐ": "@", "ʌ": "@", "ɑ": "A", "ɔ": "O", "ʊ": "U",
    "θ": "T", "ð": "D", "ʃ": "S", "ʒ": "Z", "ŋ": "N", "ɹ": "r", "ɡ": "g", "j": "y", "ɾ": "t", "ʔ": "t", "x": "k",
}  # fmt: skip
_IPA_SOUND = regex("|".join(_IPA) + "|[a-z]")
_remembered: dict[str, tuple[str, ...]] = {}


def pronounce(words: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The ways to say each word, likeliest first. Ask for many at once: that costs at most one run of espeak-ng."""
    plain = {word: plain_letters(word) for word in words}
    ways = {word: _remembered.get(word) or tuple(map(from_arpabet, look_up(word))) for word in plain.values()}
    unlisted = [word for word, found in ways.items() if not found]
    read_aloud = _ask_espeak([word for word in unlisted if word.isascii()])
    for word in unlisted:
        ways[word] = tuple(dict.fromkeys(filter(None, (read_aloud.get(word), sound_out(word))))) or ("",)
    if len(_remembered) > MOST_REMEMBERED:
        _remembered.clear()
    _remembered.update(ways)
    return {word: ways[key] for word, key in plain.items()}


def look_up(word: str) -> list[str]:
    """The dictionary's entries for a lower-case word, as ARPAbet."""
    if not (word[:1].isalpha() and word.isascii()):
        return []
    entries, key = _dictionary(), word.encode()
    start, end = _pages(key[0])
    found: list[str] = []
    head = b"\n%s " % key
    while (start := entries.find(head, start, end)) >= 0:
        found.append(entries[start + len(head) : entries.find(b"\n", start + 1)].decode())
        head = b"\n%s(%d) " % (key, len(found) + 1)
    return found


def from_arpabet(phones: str) -> str:
    return "".join(ARPABET[phone] for phone in phones.split())


def syllables(sounds: str) -> int:
    return len(re.findall(f"[{''.join(VOWELS)}]+", sounds))


@cache
def _dictionary() -> mmap.mmap:
    """PocketSphinx's copy of the dictionary, searched in place so that it costs neither start-up time nor memory."""
    package = find_spec("pocketsphinx")
    assert package and package.origin
    with (Path(package.origin).parent / "model" / "en-us" / "cmudict-en-us.dict").open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


@cache
def _pages(letter: int) -> tuple[int, int]:
    entries = _dictionary()
    end = entries.find(b"\n%c" % (letter + 1))
    return entries.find(b"\n%c" % letter), end if end >= 0 else len(entries)


def _ask_espeak(words: list[str]) -> dict[str, str]:
    lines = [re.sub(r"[^a-z0-9']", "", word)[:40] or "a" for word in words]
    if not lines:
        return {}
    try:
        done = subprocess.run(
            ["espeak-ng", "-q", "--ipa", "-v", "en-us"],
            input="\n".join(lines).encode() + b"\n",
            capture_output=True,
            timeout=ESPEAK_TIMEOUT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return {}
    said = done.stdout.decode(errors="replace").splitlines()
    if len(said) != len(words):
        return {}
    return {
        word: "".join(_IPA.get(sound, sound) for sound in _IPA_SOUND.findall(ipa))
        for word, ipa in zip(words, said, strict=True)
    }
