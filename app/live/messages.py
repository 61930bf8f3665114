"""What a browser may say. docs/live-play.md describes the conversation."""

from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from simulation.errors import InputError

T = TypeVar("T")

Count = Annotated[int, Field(ge=0, le=10**8, strict=True)]
Ms = Annotated[float, Field(ge=-(10**10), le=10**10, strict=True)]
Name = Annotated[str, Field(max_length=64, pattern=r"^[\w-]+$")]
# The timeline holds a value to what its control allows.
Value = Annotated[int, Field(ge=-(10**6), le=10**6, strict=True)]
# tick, control, value, the browser's time, and whether the edge was moved to an open tick.
WireEdge = tuple[Count, Name, Value, Ms, bool]


class Credentials(NamedTuple):
    token: Name
    # None for the device check, which only measures the connection.
    game_id: Name | None = None


class Report(NamedTuple):
    """How drawing has gone since the last report."""

    drawn_frames: Count
    drawn_ms: Ms
    longest_frame_ms: Ms
    # The time on the last progress notice, plus the time for which the browser has had it.
    echo_ms: Ms | None


class Keys(NamedTuple):
    resume_number: Count
    sequence: Count
    confirmed_tick: Count
    edges: list[WireEdge]
    report: Report | None = None


class Leftover(NamedTuple):
    """What a browser holds when play stops: every edge that it has not heard is saved."""

    resume_number: Count
    tick: Count
    edges: list[WireEdge]
    cause: Literal["requested", "hidden", "blur", "reload", "network", "frozen"]


class Reader(Generic[T]):
    def __init__(self, name: str, adapter: TypeAdapter[T]) -> None:
        self._name = name
        self._adapter = adapter

    def read(self, message: object) -> T:
        try:
            return self._adapter.validate_python(message)
        except ValidationError as error:
            fault = error.errors()[0]
            place = "".join(f"[{str(part)[:40]}]" for part in fault["loc"])
            raise InputError(f"malformed message: {self._name}{place}: {fault['msg']}") from None


CREDENTIALS = Reader("auth", TypeAdapter(Credentials))
KEYS = Reader("keys", TypeAdapter(Keys))
LEFTOVER: Reader[Leftover | None] = Reader("open", TypeAdapter(Leftover | None))
