"""A name for the Pico's clock readings. They wrap round, so the type checker forbids plain sums on them."""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from _mpy_shed.time_mp import _TicksMs

    Ticks = _TicksMs
else:
    Ticks = int
