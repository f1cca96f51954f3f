"""A room on a private PulseAudio whose microphone and speaker are pipes, so that its time can run fast."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from pi.hearing.audio import RATE, Samples

SPEED = 20  # times real time
STEP = RATE // 2  # samples
HISS = 10  # a microphone that gives pure zeros is taken for dead


class Room:
    def __init__(self, folder: Path) -> None:
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_RUNTIME_PATH": f"{folder}/run",
            "PULSE_STATE_PATH": f"{folder}/state",
            "PULSE_COOKIE": f"{folder}/cookie",
        }
        form = f"format=s16le rate={RATE} channels=1"
        modules = [
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1 auth-cookie-enabled=0",
            f"module-pipe-source file={folder}/microphone {form}",
            f"module-pipe-sink file={folder}/speaker {form}",
        ]
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        self._server = subprocess.Popen(
            [*command, *(f"--load={module}" for module in modules)],
            env=os.environ | self.environment,
            stderr=subprocess.DEVNULL,
        )
        while not (folder / "speaker").exists():
            if self._server.poll() is not None:
                raise SystemExit("PulseAudio didn't start.")
            time.sleep(0.1)
        self._microphone = os.open(folder / "microphone", os.O_WRONLY)
        self._speaker = os.open(folder / "speaker", os.O_RDONLY | os.O_NONBLOCK)
        self._hiss = np.random.default_rng(0).normal(0, HISS, STEP).astype(np.int16)

    def close(self) -> None:
        self._server.terminate()
        self._server.wait()
        os.close(self._microphone)
        os.close(self._speaker)

    def say(self, samples: Samples) -> None:
        for start in range(0, len(samples), STEP):
            self._step(samples[start : start + STEP])

    def wait(self) -> None:
        """Let a moment of quiet go by."""
        self._step(self._hiss)

    def _step(self, samples: Samples) -> None:
        os.write(self._microphone, samples.tobytes())
        with suppress(BlockingIOError):
            for _ in range(4):  # the server writes a small buffer at a time
                os.read(self._speaker, STEP)
                time.sleep(0.001)
        time.sleep(STEP / RATE / SPEED)
