"""The `[voice]` table."""

from typing import Literal

from pydantic import Field, field_validator

from notes_connector.config.section import Section

WhisperSize = Literal["tiny", "base", "small"]


class VoiceSettings(Section):
    wake_phrase: str = "in my notes"
    engine: Literal["vosk", "whisper"] = "vosk"
    vosk_model: str = ""  # a folder to use in place of the download
    whisper_model: WhisperSize = "base"
    second_hearing: bool = True  # whether Whisper hears again what Vosk is unsure of
    meeting_model: Literal["off", "base", "small"] = "small"  # hears again what may raise a card in a meeting
    threads: int = Field(default=0, ge=0, le=64)  # 0 for one a core, up to four
    pause_seconds: float = Field(default=0.75, ge=0.4, le=3)  # the silence that ends a sentence
    microphone: str = ""  # part of a device's name; empty for the system's default
    speaker: str = ""
    speech: Literal["piper", "espeak", "off"] = "piper"
    piper_voice: str = ""  # an .onnx file to use in place of the download
    keep_audio_in: str = ""  # a folder for recordings of commands; empty keeps none
    button_pin: int | None = Field(default=None, ge=0, le=27)
    led_pin: int | None = Field(default=None, ge=0, le=27)

    @field_validator("wake_phrase")
    @classmethod
    def _has_words(cls, phrase: str) -> str:
        if not any(map(str.isalpha, phrase)) or any(map(str.isdigit, phrase)):
            raise ValueError("the wake phrase must be words, with any number spelled out")
        return phrase.strip()
