"""The errors of a failed request, and the rules for trying it again."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress

T = TypeVar("T")
ATTEMPTS = 3
FIRST_PAUSE_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30
_LOCKOUT = re.compile(r"try again in (?:(\d{1,6}) minutes?)?(?: and )?(?:(\d{1,6}) seconds?)?")


class NotFoundError(PaperReaderError):
    """The service has no such file or record."""


class UnavailableError(PaperReaderError):
    """The fault is the service's or the connection's, so other requests would fail too."""

    # If this is true, the fault is at another host than the one that was asked.
    is_after_redirect = False


class OfflineError(UnavailableError):
    """No connection could be made."""


class PassingError(UnavailableError):
    """A temporary failure. `wait` is the pause in seconds that the service asked for."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


def offline(host: str, cause: object) -> OfflineError:
    return OfflineError(
        f"Cannot connect to {host} ({cause}). You may be offline: check your connection or "
        "proxy, then try again."
    )


def stalled(host: str) -> UnavailableError:
    return UnavailableError(
        f"{host} stalled: the download timed out. Check your connection, then try again."
    )


def cut_off(host: str) -> PassingError:
    return PassingError(f"The reply from {host} was cut off. Try again later, or check your proxy.")


def overloaded(cause: str, wait: float | None) -> PassingError:
    when = "in a few minutes"
    if wait and wait > 1:
        when = f"in {wait:.0f} seconds" if wait < 120 else f"in {-(-wait // 60):.0f} minutes"
    return PassingError(f"{cause}. Try again {when}.", wait)


def wait_told(text: str) -> float | None:
    """Return the seconds to wait from an error's text. OpenReview may send no header for it."""
    told = _LOCKOUT.search(text)
    return int(told[1] or 0) * 60 + int(told[2] or 0) if told else None


def retry_after(header: str) -> float | None:
    """Return the seconds to wait from a Retry-After header, which may hold a date."""
    if header.strip().isdecimal():
        return float(header[:12])
    try:
        return max(0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None


def retrying(request: Callable[[], T], label: str, progress: Progress) -> T:
    """Make a request, and repeat it after a temporary failure unless the wait would be long."""
    attempt = 1
    while True:
        try:
            return request()
        except PassingError as error:
            wait = FIRST_PAUSE_SECONDS * attempt if error.wait is None else error.wait
            if attempt == ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
                raise
            progress.step(f"{label}: trying again in {wait:.0f} s")
            time.sleep(wait)
            attempt += 1
