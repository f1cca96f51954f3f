"""Makes real clips, and reads back their frames and sound."""

from dataclasses import dataclass

import av
import numpy as np

RATE, FPS = 16_000, 10
OWN_PITCH, ADDED_PITCH = 440, 1500


def shade(seconds):
    """Each frame's grey tells when it was shot."""
    return 40 + round(seconds * 10) % 200


def add_tone(container, stream, pitch, seconds):
    wave = 0.3 * np.sin(2 * np.pi * pitch * np.arange(round(RATE * seconds)) / RATE)
    frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    container.mux([*stream.encode(frame), *stream.encode()])


def make_clip(path, seconds=12, *, rotation=0, sound=True, codec="libx264"):
    """Its top left corner, as stored, is blue."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        video = container.add_stream(codec, FPS, width=256, height=144, pix_fmt="yuv420p")
        audio = (
            container.add_stream("libopus" if path.suffix == ".webm" else "aac", RATE, layout="mono") if sound else None
        )
        if rotation:
            video.set_display_rotation(rotation)
        for number in range(round(seconds * FPS)):
            pixels = np.full((144, 256, 3), shade(number / FPS), np.uint8)
            pixels[:16, :16] = (0, 0, 255)
            container.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(video.encode())
        if audio:
            add_tone(container, audio, OWN_PITCH, seconds)
    return path


def make_sound(path, seconds=2):
    with av.open(str(path), "w") as container:
        add_tone(container, container.add_stream("pcm_s16le", RATE, layout="mono"), ADDED_PITCH, seconds)


@dataclass
class Film:
    frames: dict
    samples: np.ndarray
    length: float

    def frame(self, seconds):
        return self.frames[max(at for at in self.frames if at <= seconds + 0.001)].astype(int)

    def shot_at(self, seconds):
        return round((np.median(self.frame(seconds)) - shade(0)) / 10 * 2) / 2

    def where(self, colour, seconds):
        """The rows of each pixel that is near this colour."""
        return np.nonzero(np.abs(self.frame(seconds) - colour).max(axis=2) < 90)[0]

    def pitches(self, seconds):
        part = self.samples[round(seconds * RATE) : round((seconds + 0.2) * RATE)]
        turns = 2j * np.pi * np.arange(len(part)) / RATE
        return {
            pitch
            for pitch in (OWN_PITCH, ADDED_PITCH)
            if len(part) and abs(np.mean(part * np.exp(pitch * turns))) > 0.03
        }


def read_film(path):
    with av.open(str(path)) as container:
        frames = {frame.time: frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)}
        length = container.duration / av.time_base
    with av.open(str(path)) as container:
        mono = av.AudioResampler("flt", "mono", RATE)
        heard = container.decode(audio=0) if container.streams.audio else ()
        blocks = [block.to_ndarray()[0] for frame in heard for block in mono.resample(frame)]
    return Film(frames, np.concatenate([np.zeros(0), *blocks]), round(length, 1))
