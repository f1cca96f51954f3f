"""Draws a caption as a picture, so that FFmpeg never reads its words."""

import unicodedata
from contextlib import suppress
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from notes_connector.actions.clips.timeline import Caption
from notes_connector.core.errors import NotesError

USUAL_FONT = "DejaVuSans-Bold.ttf"
HEIGHT = 0.08  # of the picture's shorter side
MARGIN = 0.05
_COLOURS = {"green": "#00c000", "blue": "#1060ff", "purple": "#a030e0", "pink": "#ff69b4"}  # the web's are dull on film
_NO_LETTER = "\U0010fffd"

Font = ImageFont.FreeTypeFont


def drawable(text: str, font: str | None) -> str:
    """The text without any emoji that the font lacks. A letter that it lacks is an error."""
    face = _font(font, 24)
    lacking = {sign for sign in text if not sign.isspace() and _shape(sign, face) == _shape(_NO_LETTER, face)}
    kept = "".join(sign for sign in text if sign not in lacking and sign not in "\ufe0f\u200d").strip()
    if letters := sorted(sign for sign in lacking if unicodedata.category(sign)[0] in "LNP" or not kept):
        remedy = "Install fonts-dejavu-core, or name a font that has it as clips.font in config.toml."
        raise NotesError(f"The captions' font has no “{letters[0]}”.", remedy)
    return kept


def picture(caption: Caption, width: int, height: int, font: str | None) -> tuple[Image.Image, int]:
    """A band as wide as the video, and how far down it goes. Long words are wrapped, then shrunk to fit."""
    size, margin = max(8, round(min(width, height) * HEIGHT * caption.scale)), round(min(width, height) * MARGIN)
    measure = ImageDraw.Draw(Image.new("L", (1, 1)))
    while True:
        face, outline = _font(font, size), max(1, size // 14)
        text = _wrapped(drawable(caption.text, font), face, width - 2 * margin)
        left, top, right, bottom = measure.multiline_textbbox((0, 0), text, face, align="center", stroke_width=outline)
        if size <= 8 or (right - left <= width - margin and bottom - top <= height - 2 * margin):
            break
        size = size * 9 // 10
    band = Image.new("RGBA", (width, round(bottom - top) // 2 * 2 + 2))
    ImageDraw.Draw(band).multiline_text(
        ((width - right - left) / 2, -top),
        text,
        _COLOURS.get(caption.colour, caption.colour),
        face,
        align="center",
        stroke_width=outline,
        stroke_fill="white" if caption.colour == "black" else "black",
    )
    places = {"top": margin, "middle": (height - band.height) // 2, "bottom": height - margin - band.height}
    return band, max(0, places[caption.place])


def _wrapped(text: str, face: Font, width: int) -> str:
    lines = [""]
    for word in text.split():
        if lines[-1] and face.getlength(f"{lines[-1]} {word}") > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return "\n".join(lines)


def _shape(sign: str, face: Font) -> bytes:
    image = Image.new("L", (48, 48))
    ImageDraw.Draw(image).text((8, 8), sign, 255, face)
    return image.tobytes()


@lru_cache(maxsize=8)
def _font(name: str | None, size: int) -> Font:
    """Pillow's own, for a system without the usual one, has little beyond English."""
    with suppress(OSError):
        return ImageFont.truetype(name or USUAL_FONT, size)
    if name:
        raise NotesError(f"Can't read the font {name}.", "Correct clips.font in config.toml.")
    font = ImageFont.load_default(size)
    assert isinstance(font, Font)
    return font
