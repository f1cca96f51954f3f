"""The microphone as frames, for the listener and for anyone else who taps it."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from queue import Empty, Full, Queue

import numpy as np

from notes_connector.config.voice_settings import VoiceSettings
from notes_connector.core.errors import Unavailable
from pi.hearing.audio import Resampler, Samples, frames_in, into_frames
from pi.hearing.portaudio import BLOCK_SECONDS
from pi.hearing.sound_devices import Device, open_device

STALLED_SECONDS = 5
POLL_SECONDS = 0.25
BACKLOG = frames_in(600)  # a reader that falls further behind loses sound


class Microphone:
    def __init__(self, settings: VoiceSettings) -> None:
        self.name = settings.microphone  # once it has been opened, the device's full name
        self._wanted = settings.microphone
        self.backlog = 0  # how many frames were waiting when `frames` last gave one
        self._taps: list[Queue[Samples]] = []

    def frames(self, stop: threading.Event) -> Generator[Samples, None, None]:
        """Opens the device, and closes it when the iterator is closed. Raises Unavailable if it fails or stalls."""
        with self._tapped() as queue, open_device("record", self._wanted) as device:
            self.name = device.name
            pump = threading.Thread(target=self._pump, args=(device,), name="microphone-pump", daemon=True)
            pump.start()
            try:
                waited = 0.0
                while not stop.is_set():
                    try:
                        frame, waited = queue.get(timeout=POLL_SECONDS), 0
                    except Empty:
                        waited += POLL_SECONDS
                        if waited > STALLED_SECONDS or not pump.is_alive():
                            raise Unavailable("The microphone has stopped.", "Check its plug.") from None
                    else:
                        self.backlog = queue.qsize()
                        yield frame
            finally:
                device.process.kill()
                pump.join()

    def record(self, seconds: float) -> Samples:
        with closing(self.frames(threading.Event())) as frames:
            return np.concatenate(list(islice(frames, frames_in(seconds))))

    @contextmanager
    def tap(self, stop: threading.Event) -> Iterator[Iterator[Samples]]:
        """A copy of what `frames` gives its reader, until `stop` is set. It waits out a mute or a lost device."""

        def copies(queue: Queue[Samples]) -> Iterator[Samples]:
            while not stop.is_set():
                with suppress(Empty):
                    yield queue.get(timeout=POLL_SECONDS)
            yield from [queue.get() for _ in range(queue.qsize())]

        with self._tapped() as queue:
            yield copies(queue)

    @contextmanager
    def _tapped(self) -> Iterator[Queue[Samples]]:
        queue: Queue[Samples] = Queue(BACKLOG)
        self._taps.append(queue)
        try:
            yield queue
        finally:
            self._taps.remove(queue)

    def _pump(self, device: Device) -> None:
        for frame in into_frames(_pieces(device)):
            for queue in tuple(self._taps):
                with suppress(Full):
                    queue.put_nowait(frame)


def _pieces(device: Device) -> Iterator[Samples]:
    resampler = Resampler(device.rate)
    size = 2 * device.channels * round(device.rate * BLOCK_SECONDS)
    while len(content := device.pipe.read(size)) == size:
        samples = np.frombuffer(content, np.int16)
        if device.channels > 1:
            samples = samples.reshape(-1, device.channels).mean(axis=1).astype(np.int16)
        yield resampler.convert(samples)
