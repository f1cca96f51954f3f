"""The optional button and light."""

import math
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from notes_connector.config.voice_settings import VoiceSettings
from notes_connector.core.errors import NotesError
from pi.hearing.mute import Mute

State = Literal["waiting", "attending", "muted"]

DOUBLE_PRESS_SECONDS = 0.5
BOUNCE_SECONDS = 0.03
DEVICES = Path("/dev")
HEADER_CHIPS = {"pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835"}  # of a Pi 5, a Pi 4, and those before


class Panel:
    """A press asks to talk, two mute, and a press while muted unmutes."""

    def __init__(self, mute: Mute) -> None:
        self.pressed = threading.Event()
        self._mute = mute
        self._button: Any = None
        self._light: Any = None
        self._pins: Any = None
        self._state: State = "waiting"
        self._last_press = -math.inf

    def connect(self, settings: VoiceSettings) -> None:
        if settings.button_pin is None and settings.led_pin is None:
            return
        try:
            import gpiozero

            self._pins = _header_pins()
            if settings.button_pin is not None:
                self._button = gpiozero.Button(settings.button_pin, bounce_time=BOUNCE_SECONDS, pin_factory=self._pins)
                self._button.when_pressed = self._press
            if settings.led_pin is not None:
                self._light = gpiozero.LED(settings.led_pin, pin_factory=self._pins)
        except Exception as error:  # each of gpiozero's pin libraries has errors of its own
            self.close()
            remedy = "Check voice.button_pin and voice.led_pin, that lgpio is installed, and that we are in group gpio."
            raise NotesError(f"Can't use the button or light: {error}.", remedy) from error

    def show(self, state: State) -> None:
        if self._light is None or state == self._state:
            return
        self._state = state
        if state == "muted":
            self._light.blink(on_time=0.1, off_time=2)
        else:
            self._light.value = state == "attending"

    def close(self) -> None:
        for part in filter(None, (self._button, self._light, self._pins)):
            part.close()
        self._button = self._light = self._pins = None
        self._state = "waiting"

    def _press(self) -> None:
        now = time.monotonic()
        if self._mute.is_on:
            self._mute.turn_off()
        elif now - self._last_press < DOUBLE_PRESS_SECONDS:
            self.pressed.clear()
            self._mute.turn_on()
        else:
            self._last_press = now
            self.pressed.set()


def _header_pins() -> Any:
    """Found by the chip's label: gpiozero tries only chips 0 and 4, and some kernels number a Pi 5's 15."""
    for device in sorted(DEVICES.glob("gpiochip[0-9]*")):
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory

        number, label = int(device.name.removeprefix("gpiochip")), ""
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            label = lgpio.gpio_get_chip_info(handle)[3]
            lgpio.gpiochip_close(handle)
        if label in HEADER_CHIPS:
            return LGPIOFactory(chip=number)
    return None
