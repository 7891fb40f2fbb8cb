"""Fetches one URL, with limits on time and size."""

import os
import tempfile
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from ssl import SSLContext
from typing import IO, Any, NamedTuple

import filelock
import httpx
from socksio import SOCKSError

from paperreader.formats import limits
from paperreader.formats.input_file import InputFile
from paperreader.formats.json_values import json_values
from paperreader.sources import failures
from paperreader.sources.proxies import usable_proxies
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import Progress

TIMEOUT_SECONDS = 15.0
# A download that is slower than this on average counts as stalled.
_SLOWEST_BYTES_PER_SECOND = 1000
# Progress is reported at this interval, and only for a download of more than this size.
_REPORT_SECONDS, _REPORT_BYTES = 0.1, 100_000
_AGENT = "paperreader (a terminal reader for conference papers)"


class HttpRequest(NamedTuple):
    """What to fetch, and how. `label` is shown as progress."""

    url: str
    label: str
    etag: str | None = None
    accept: str = "*/*"
    # This is the body's size, if it is known beforehand.
    size: int | None = None
    # A reply with one of these statuses is returned. Any other is an error.
    statuses: Container[int] = (200,)
    # A rate limit needs a file whose time is that of the last request, and a pause in seconds.
    pace: tuple[Path, float] | None = None
    # With these statuses, the service says that there have been too many requests.
    throttling: Container[int] = (429,)
    token: str | None = None
    # This is JSON to post. A post follows no redirect, which could carry a password elsewhere.
    body: object = None


class Download(NamedTuple):
    """A reply, with its body in a temporary file."""

    file: InputFile
    etag: str = ""
    status: int = 200

    def start(self, length: int) -> bytes:
        """Return the first bytes of the body."""
        self.file.data.seek(0)
        return self.file.data.read(length)

    def refuse_web_page(self, wanted: str) -> None:
        if self.is_web_page:
            raise PaperReaderError(
                f"{self.host} sent a web page (HTML) in place of {wanted}. A login page or a "
                "proxy may be in the way: open the site in a browser, then try again."
            )

    @property
    def is_web_page(self) -> bool:
        start = self.start(200).lstrip()
        return start.startswith(b"<") and not start.startswith((b"<?xml", b"<rss", b"<feed"))

    @property
    def host(self) -> str:
        return httpx.URL(self.file.name).host

    def json(self) -> Iterator[Any]:
        """Yield the body's JSON values, or the items if it is an array."""
        self.refuse_web_page("JSON")
        try:
            yield from json_values(self.file)
        except UnicodeError as error:
            raise PaperReaderError(
                f"The reply from {self.host} is not JSON. Try again later."
            ) from error


def base_url(variable: str, default: str) -> str:
    """Return a service's address, or that of the mirror that the user has set."""
    return (os.environ.get(f"PAPERREADER_{variable}_URL") or default).rstrip("/")


@contextmanager
def fetch(request: HttpRequest, progress: Progress) -> Iterator[Download]:
    """Download a URL to a temporary file. The status is 304 if the request's ETag still matches."""
    with explaining("write a temporary file"), tempfile.TemporaryFile() as body:
        try:
            yield failures.retrying(
                lambda: _attempt(request, body, progress), request.label, progress
            )
        except limits.TooLargeError as error:
            raise PaperReaderError(f"The reply from {request.url} {error}.") from error


@cache
def _certificates() -> SSLContext:
    with explaining(f"read SSL_CERT_FILE ({os.environ.get('SSL_CERT_FILE', 'not set')})"):
        return httpx.create_ssl_context()  # This is as slow as a whole request for a DOI.


def _attempt(request: HttpRequest, body: IO[bytes], progress: Progress) -> Download:
    body.seek(0)
    body.truncate()
    progress.step(request.label)
    headers = {"User-Agent": _AGENT, "Accept": request.accept}
    headers |= {"If-None-Match": request.etag} if request.etag else {}
    headers |= {"Authorization": f"Bearer {request.token}"} if request.token else {}
    asked: list[httpx.Request] = []
    try:
        with (
            _paced(*request.pace) if request.pace else nullcontext(),
            _explained(request.url, asked),
            _client(asked) as client,
            client.stream(
                "POST" if request.body else "GET",
                request.url,
                headers=headers,
                json=request.body,
                follow_redirects=not request.body,
            ) as reply,
        ):
            if reply.status_code in request.statuses:
                _save(request, reply, body, progress)
            elif not (reply.status_code == 304 and request.etag):
                raise _refusal(reply, request)
            tag = reply.headers.get("ETag", "")
            file = InputFile(request.url, body, body.tell())
            return Download(file, tag if tag.isascii() else "", reply.status_code)
    except failures.UnavailableError as error:
        error.is_after_redirect = len(asked) > 1
        raise


def _client(asked: list[httpx.Request]) -> httpx.Client:
    with usable_proxies():
        return httpx.Client(
            verify=_certificates(), timeout=TIMEOUT_SECONDS, event_hooks={"request": [asked.append]}
        )


@contextmanager
def _explained(url: str, asked: list[httpx.Request]) -> Iterator[None]:
    """Turn httpx's errors into ours. The last request in `asked` is the one that failed."""
    try:
        yield
    except httpx.ConnectTimeout as error:
        raise failures.offline(asked[-1].url.host, "timed out") from error
    except httpx.TimeoutException as error:
        raise failures.stalled(asked[-1].url.host) from error
    except (httpx.ConnectError, httpx.ProxyError) as error:
        raise failures.offline(asked[-1].url.host, error) from error
    except SOCKSError as error:
        raise failures.offline(asked[-1].url.host, "the proxy does not speak SOCKS5") from error
    except (httpx.ReadError, httpx.RemoteProtocolError, httpx.DecodingError) as error:
        raise failures.cut_off(asked[-1].url.host) from error
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise PaperReaderError(
            f"Cannot fetch {url}: {error}. Check the address and proxy."
        ) from error


def _save(request: HttpRequest, reply: httpx.Response, body: IO[bytes], progress: Progress) -> None:
    length = reply.headers.get("Content-Length", "")
    total = request.size or (int(length) if length.isdecimal() else None)
    if total and total > limits.FILE_BYTES:
        raise limits.too_many_bytes()
    started, reported = time.monotonic(), 0.0
    for chunk in reply.iter_bytes():
        if body.tell() + len(chunk) > limits.FILE_BYTES:
            raise limits.too_many_bytes()
        body.write(chunk)
        now = time.monotonic()
        if now - started > TIMEOUT_SECONDS + body.tell() / _SLOWEST_BYTES_PER_SECOND:
            raise httpx.ReadTimeout("too slow")
        received = body.tell() if request.size else reply.num_bytes_downloaded
        if now - reported > _REPORT_SECONDS and (total or received) > _REPORT_BYTES:
            reported, whole = now, f" of {total / 1e6:.1f}" if total else ""
            progress.step(f"{request.label}: {received / 1e6:.1f}{whole} MB", received, total)


def _refusal(reply: httpx.Response, request: HttpRequest) -> PaperReaderError:
    status, host = reply.status_code, reply.url.host
    wait = failures.retry_after(reply.headers.get("Retry-After", ""))
    if status in request.throttling:
        if wait is None:
            wait = failures.wait_told(next(reply.iter_text(2000), ""))
        return failures.overloaded(f"{host} has had too many requests ({status})", wait)
    if status >= 500:
        return failures.overloaded(f"{host} has a server error ({status})", wait)
    if status in (404, 410):
        return failures.NotFoundError(
            f"{host} has no such file ({status}). It may not be published yet: try again later."
        )
    if status in (401, 403):
        return PaperReaderError(
            f"{host} refused the request ({status}). Open it in a browser, and save it "
            f"from there: {reply.url}"
        )
    return PaperReaderError(f"{host} gave an unexpected answer ({status}). Try again later.")


@contextmanager
def _paced(stamp: Path, seconds: float) -> Iterator[None]:
    """Allow one request at a time from this machine, at least `seconds` after the last one.

    The time of the file `stamp` records the last request.
    """
    stamp.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(stamp.with_suffix(".lock")):
        if stamp.exists():
            time.sleep(min(seconds, max(0, stamp.stat().st_mtime + seconds - time.time())))
        stamp.touch()  # This process may be cancelled before it touches the file again.
        try:
            yield
        finally:
            stamp.touch()
