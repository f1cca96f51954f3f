"""Makes a clean sentence look as it would after a recogniser, or a thumb, has been at it."""

import re
from collections.abc import Callable
from dataclasses import replace
from string import ascii_lowercase

from notes_connector.parse.labels import Role
from scripts.train.examples import Example, Mark, Piece
from scripts.train.notation import Grammar

# These are too short to survive a typo with their meaning.
SHORTEST_MISTYPED = 5
_PARTS = re.compile(r"\s+|[\w']+|.")


class Noise:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._random = grammar, grammar.random
        pairs = (line.source.split(" > ") for line in grammar.rules["misheard"].lines)
        self._misheard = {said: heard.split(", ") for said, heard in pairs}
        self._word_names = [line.source for line in grammar.rules["word-name"].lines]

    def apply(self, example: Example) -> Example:
        random = self._random
        words = _split(example.pieces)
        if random.random() < 0.12:
            words = self._stumble(words)
        if random.random() < 0.25:
            words = self._mishear(words)
        if random.random() < 0.08:
            words = self._mistype(words)
        style = random.choices([self._spoken, self._texted, self._written, self._transcribed], [36, 18, 34, 12])[0]
        names = [name for name in example.names if random.random() < 0.72]
        names += random.sample(self._word_names, random.choice([0, 3, 25]))
        words = _split(words if example.exact else style(words, example.asked))
        return replace(example, pieces=words, names=names)

    def _spoken(self, words: list[Piece], asked: bool) -> list[Piece]:
        keeps_apostrophes = self._random.random() < 0.55
        spoken = []
        for index, word in enumerate(words):
            is_inside = 0 < index < len(words) - 1 and not words[index + 1].text.isspace()
            if word.text not in ',.:;?!"' or is_inside or len(words) == 1:
                text = word.text.lower()
                spoken.append(replace(word, text=text if keeps_apostrophes else text.replace("'", "")))
        return spoken

    def _texted(self, words: list[Piece], asked: bool) -> list[Piece]:
        cases: list[Callable[[str], str]] = [str.lower, str, str.upper]
        case = self._random.choices(cases, [55, 42, 3])[0]
        ending = self._random.choice(["?", "?", "??", ""]) if asked else self._word("texted-ending")
        short = {"and": "&", "with": "w/"} if self._random.random() < 0.2 else {}
        return [
            *(replace(word, text=case(short.get(word.text, word.text))) for word in words),
            Piece(ending, words[-1].clause),
        ]

    def _written(self, words: list[Piece], asked: bool) -> list[Piece]:
        ending = self._random.choice(["?", "?", "?", "?", ""] if asked else [".", ".", ".", "", "", "", "!"])
        return [_capital(words[0]), *words[1:], Piece(ending if words[-1].text not in ".?!" else "", words[-1].clause)]

    def _transcribed(self, words: list[Piece], asked: bool) -> list[Piece]:
        """Whisper puts a comma or a full stop wherever the speaker pauses, and capitals where it guesses a name."""
        words = list(words)
        if gaps := _gaps(words):
            gap = self._random.choice(gaps)
            if words[gap - 1].text[-1].isalnum():
                stop = self._random.choice(",,.")
                words[gap + 1] = _capital(words[gap + 1]) if stop == "." else words[gap + 1]
                words.insert(gap, Piece(stop, words[gap - 1].clause))
        words = [_capital(word) if self._random.random() < 0.05 else word for word in words]
        return self._written(words, asked and self._random.random() < 0.85)

    def _stumble(self, words: list[Piece]) -> list[Piece]:
        gaps = _gaps(words)
        if not gaps:
            return words
        gap = self._random.choice(gaps)
        if self._random.random() < 0.8:
            filler = Piece(" " + self._word("filler"), words[gap - 1].clause, what=Mark(Role.LEAD))
            return [*words[:gap], filler, *words[gap:]]
        again = "".join(word.text for word in words[gap + 1 : gap + self._random.choice([2, 2, 4])])
        return [*words[:gap], Piece(f" {again}", words[gap + 1].clause, what=Mark(Role.RETRACTED)), *words[gap:]]

    def _mishear(self, words: list[Piece]) -> list[Piece]:
        if found := [index for index, word in enumerate(words) if word.text.lower() in self._misheard]:
            index = self._random.choice(found)
            heard = self._random.choice(self._misheard[words[index].text.lower()])
            return [*words[:index], replace(words[index], text=heard), *words[index + 1 :]]
        return words

    def _mistype(self, words: list[Piece]) -> list[Piece]:
        found = [index for index, word in enumerate(words) if len(word.text) >= SHORTEST_MISTYPED]
        if not found:
            return words
        index = self._random.choice(found)
        text = words[index].text
        at = self._random.randrange(1, len(text) - 1)
        this, after = text[at], text[at + 1]
        slip = self._random.choice(
            [after, after + this, this + this + after, self._random.choice(ascii_lowercase) + after]
        )
        return [*words[:index], replace(words[index], text=text[:at] + slip + text[at + 2 :]), *words[index + 1 :]]

    def _word(self, rule: str) -> str:
        return self._grammar.draw(rule).text


def _split(pieces: list[Piece]) -> list[Piece]:
    """A piece for each word, mark and space, with no space doubled, at either end, or before a mark."""
    words: list[Piece] = []
    for piece in pieces:
        for part in _PARTS.findall(piece.text):
            after_space = not words or words[-1].text.isspace()
            if words and after_space and (part in ",.:;?!" or part.startswith("'")):
                words.pop()
            if not (part.isspace() and after_space):
                words.append(replace(piece, text=" " if part.isspace() else part))
    return words[:-1] if words and words[-1].text.isspace() else words


def _gaps(words: list[Piece]) -> list[int]:
    """The spaces that are inside no span."""
    return [
        index
        for index, word in enumerate(words[:-1])
        if index and word.text == " " and not word.who and (not word.what or word.what.role is Role.LEAD)
    ]


def _capital(word: Piece) -> Piece:
    return replace(word, text=word.text[:1].upper() + word.text[1:])
