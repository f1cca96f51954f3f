"""Renders a timeline with FFmpeg, through PyAV: a frame at a time, so memory doesn't grow with the clip's length."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.filter import Graph
from numpy.typing import NDArray

from notes_connector.actions.clips.captions import picture
from notes_connector.actions.clips.timeline import Timeline, Track
from notes_connector.core.errors import NotesError

LONGEST_SIDE = 1920
RATE, BLOCK = 48_000, 1024
TICK = Fraction(1, 90_000)
MOST_MISSING_SECONDS = 2
# A playlist under a video's name could otherwise make FFmpeg open other files, or the network.
_OPENING = {"format_whitelist": "mov,matroska,avi,ogg,mp3,wav,flac,aac", "protocol_whitelist": "file"}
_ENCODING = {"preset": "veryfast", "crf": "22", "rc-lookahead": "4"}  # each frame looked ahead is held in memory
_UPRIGHT = {90: [("transpose", "cclock")], 180: [("hflip", ""), ("vflip", "")], 270: [("transpose", "clock")]}

Samples = NDArray[np.float32]  # two rows, left and right


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    try:
        container = av.open(str(path), container_options=_OPENING, metadata_errors="replace")
    except av.FFmpegError as error:
        raise _damaged(path) from error
    with container:
        yield container


def _damaged(path: Path) -> NotesError:
    return NotesError(f"{path.name} is damaged, or isn't a video or sound that I can read.", "Save or send it again.")


def length_of(path: Path, *, video: bool = False) -> float:
    with _opened(path) as container:
        if not (streams := container.streams.video if video else container.streams.audio):
            raise _damaged(path)
        stream = streams[0]
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if container.duration:
            return container.duration / av.time_base
        try:  # a browser's recording doesn't say
            packets = (one for one in container.demux(stream) if one.pts is not None and one.time_base)
            return float(max(((one.pts or 0) + (one.duration or 0)) * one.time_base for one in packets))
        except (av.FFmpegError, ValueError) as error:
            raise _damaged(path) from error


def _start_of(container: InputContainer) -> float:
    streams = container.streams.video or container.streams.audio
    return float((streams[0].start_time or 0) * (streams[0].time_base or 0))


def render(
    original: Path, timeline: Timeline, root: Path, result: Path, font: str | None, show: Callable[[float], None]
) -> None:
    """`show` is told the share that is done. Raises OSError if the result can't be written."""
    with ExitStack() as stack:
        source = stack.enter_context(_opened(original))
        paths = [(root / file if file else original, track) for file, track in timeline.sounds if track]
        sounds = [_Sound(path, stack.enter_context(_opened(path)), track) for path, track in paths]
        frames = _frames(original, source, timeline.video)
        first = next(frames)
        size = _upright_size(first, source.streams.video[0].sample_aspect_ratio or Fraction(1))
        output = stack.enter_context(av.open(str(result), "w", "mp4", container_options={"movflags": "+faststart"}))
        rate = source.streams.video[0].average_rate or Fraction(30)
        video = output.add_stream("libx264", rate.limit_denominator(1001), _ENCODING)
        assert isinstance(video, av.VideoStream)
        video.width, video.height, video.pix_fmt = *size, "yuv420p"
        video.codec_context.time_base = TICK
        mixer = _Mixer(output, [sound for sound in sounds if sound.is_there], timeline.length)
        for frame in _filtered(chain([first], frames), size, timeline, font):
            if not video.codec_context.is_open:  # without its colour tags, a phone's HDR looks washed out
                for tag in ("color_range", "colorspace", "color_primaries", "color_trc"):
                    setattr(video.codec_context, tag, getattr(frame, tag))
            frame.pict_type = av.video.frame.PictureType.NONE
            output.mux(video.encode(frame))
            mixer.write_until(frame.time)
            show(frame.time / timeline.length)
        output.mux(video.encode())
        mixer.finish()


def _frames(path: Path, source: InputContainer, track: Track) -> Iterator[av.VideoFrame]:
    """Those that are kept, timed as in the result."""
    stream, zero, last_tick = source.streams.video[0], _start_of(source), -1
    try:
        for stretch in track:
            if stretch.source:
                source.seek(int((zero + stretch.source) / (stream.time_base or TICK)), stream=stream)
            held, seconds = None, -np.inf
            for frame in source.decode(stream):
                seconds = (frame.time or 0) - zero - stretch.source
                if seconds <= 0.001:
                    held = frame  # on screen as the stretch begins
                    continue
                timed = [(held, 0.0)] * bool(held) + [(frame, seconds)] * (seconds < stretch.length - 0.001)
                for kept, offset in timed:
                    assert kept
                    last_tick = max(last_tick + 1, round((stretch.at + offset) / TICK))
                    kept.pts, kept.time_base = last_tick, TICK
                    yield kept
                held = None
                if seconds >= stretch.length - 0.001:
                    break
            if seconds < stretch.length - MOST_MISSING_SECONDS or last_tick < 0:
                raise _damaged(path)
    except av.FFmpegError as error:
        raise _damaged(path) from error


def _upright_size(frame: av.VideoFrame, pixel_shape: Fraction) -> tuple[int, int]:
    sides = [float(frame.width * pixel_shape), frame.height][:: -1 if frame.rotation % 180 == 90 else 1]
    width, height = (max(2, round(side * min(1.0, LONGEST_SIDE / max(sides))) // 2 * 2) for side in sides)
    return width, height


def _filtered(
    frames: Iterator[av.VideoFrame], size: tuple[int, int], timeline: Timeline, font: str | None
) -> Iterator[av.VideoFrame]:
    """Turned upright, so that a caption is too, and captioned."""
    first, graph = next(frames), Graph()
    form = f"video_size={first.width}x{first.height}:pix_fmt={first.format.name}:time_base={TICK}"
    entry = last = graph.add("buffer", f"{form}:colorspace={int(first.colorspace)}:range={int(first.color_range)}")
    turns = _UPRIGHT.get(first.rotation % 360, [])
    for name, options in [*turns, ("scale", "{}:{}".format(*size)), ("setsar", "1"), ("format", "yuv420p")]:
        last.link_to(last := graph.add(name, options))
    bands = []
    for caption in (one for one in timeline.captions if one.track):
        band, down = picture(caption, *size, font)
        shown = "+".join(f"gte(t,{one.at:.3f})*lt(t,{one.at + one.length:.3f})" for one in caption.track)
        overlay = graph.add("overlay", y=str(down), enable=shown)
        still = av.VideoFrame.from_ndarray(np.asarray(band), "rgba")
        still.pts, still.time_base = 0, TICK
        bands.append(
            (graph.add_buffer(width=band.width, height=band.height, format=still.format, time_base=TICK), still)
        )
        last.link_to(overlay, 0, 0)
        bands[-1][0].link_to(last := overlay, 0, 1)
    last.link_to(graph.add("buffersink"))
    graph.configure()
    for inlet, still in bands:
        inlet.push(still)
        inlet.push(None)
    for frame in chain([first], frames, [None]):
        entry.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.vpull()


class _Sound:
    """One file's part in the result, read once from start to end."""

    def __init__(self, path: Path, source: InputContainer, track: Track) -> None:
        self.is_there = bool(source.streams.audio)
        self._path, self._source = path, source
        self._stretches = [tuple(round(n * RATE) for n in (one.at, one.length, one.source)) for one in track]
        self._blocks = self._decoded()
        self._held: Samples = np.zeros((2, 0), np.float32)
        self._held_from = 0

    def add_to(self, mix: Samples, start: int) -> None:
        for at, length, source in self._stretches:
            first, end = max(start, at), min(start + mix.shape[1], at + length)
            if first < end:
                samples = self._read(source + first - at, end - first)
                mix[:, first - start : first - start + samples.shape[1]] += samples

    def _read(self, start: int, count: int) -> Samples:
        while True:
            passed = min(max(0, start - self._held_from), self._held.shape[1])
            self._held, self._held_from = self._held[:, passed:], self._held_from + passed
            if self._held_from + self._held.shape[1] >= start + count or (block := next(self._blocks, None)) is None:
                return self._held[:, :count]
            self._held = np.concatenate([self._held, block], axis=1)

    def _decoded(self) -> Iterator[Samples]:
        # Padded or trimmed by its timestamps, so that it stays in step with the picture.
        stream, graph = self._source.streams.audio[0], Graph()
        timing = f"{RATE}:async=1:first_pts={round(_start_of(self._source) * (stream.rate or RATE))}"
        form = "sample_fmts=fltp:channel_layouts=stereo"
        try:
            graph.link_nodes(
                graph.add_abuffer(template=stream),
                graph.add("aresample", timing),
                graph.add("aformat", form),
                graph.add("abuffersink"),
            ).configure()
            for frame in chain(self._source.decode(stream), [None]):
                graph.push(frame)
                with suppress(av.BlockingIOError, av.EOFError):
                    while True:
                        yield graph.pull().to_ndarray().astype(np.float32)
        except av.FFmpegError as error:
            raise _damaged(self._path) from error


class _Mixer:
    def __init__(self, output: OutputContainer, sounds: list[_Sound], seconds: float) -> None:
        self._output, self._sounds = output, sounds
        self._stream = output.add_stream("aac", RATE, layout="stereo") if sounds else None
        self._written, self._total = 0, round(seconds * RATE)

    def write_until(self, seconds: float) -> None:
        while self._stream and self._written < min(self._total, seconds * RATE):
            mix = np.zeros((2, min(BLOCK, self._total - self._written)), np.float32)
            for sound in self._sounds:
                sound.add_to(mix, self._written)
            frame = av.AudioFrame.from_ndarray(np.clip(mix, -1, 1), "fltp", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE, self._written, Fraction(1, RATE)
            self._output.mux(self._stream.encode(frame))
            self._written += mix.shape[1]

    def finish(self) -> None:
        self.write_until(np.inf)
        if self._stream:
            self._output.mux(self._stream.encode())
