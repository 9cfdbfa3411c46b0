"""Find and open the serial ports that may be a Pico."""

import errno
import sys

import serial
from serial.tools import list_ports

from stonebag_hardware.errors import DeviceError

if sys.platform == "win32":
    PORT_ERRORS = (OSError,)
else:
    import termios

    PORT_ERRORS = (OSError, termios.error)  # an unplugged port raises either

_RASPBERRY_PI = 0x2E8A  # its USB vendor number


def pico_ports() -> list[str]:
    """Only a Raspberry Pi board is ever spoken to unasked: a stray line could upset a printer."""
    ports = sorted(port.device for port in list_ports.comports() if port.vid == _RASPBERRY_PI)
    if not ports:
        raise DeviceError("No Pico is connected: plug it in, with a USB cable that carries data.")
    return ports


def open_port(name: str) -> serial.Serial:
    try:
        return serial.Serial(name, 115200, timeout=0.02, write_timeout=1, exclusive=True)
    except PORT_ERRORS as error:
        code = getattr(error, "errno", None)
        if code == errno.EACCES:
            trouble = "is not yours to use: join the dialout group and log in again"
        elif code in (errno.EAGAIN, errno.EBUSY):
            trouble = "is in use: stop the reader, or whichever program has it open"
        elif code == errno.ENOENT:
            trouble = "does not exist: plug the Pico in, or leave the port out to have it found"
        else:
            trouble = "cannot be opened as a serial port: check the name, and plug the Pico in again"
        raise DeviceError(f"{name} {trouble}.") from None
