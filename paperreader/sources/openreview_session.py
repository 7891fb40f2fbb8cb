"""Requests to OpenReview, through its own client and with the user's own login."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from typing import Any, TypeVar

from paperreader.sources import failures
from paperreader.sources.http import base_url
from paperreader.sources.source import INSTALLING_CLIENT, Login
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress

T = TypeVar("T")
TIMEOUT_SECONDS = 30
# Venues up to 2023 are on API 1, and API 2 does not know them.
APIS = {2: "https://api2.openreview.net", 1: "https://api.openreview.net"}
_HOST = "OpenReview"
_VARIABLES = ("OPENREVIEW_USERNAME", "OPENREVIEW_PASSWORD")
_LOGIN = "set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD to your own login"
_LOCKOUT = re.compile(r"try again in (?:(\d+) minutes?)?(?: and )?(?:(\d+) seconds?)?")


class _ChallengeError(Exception):
    """OpenReview wants its browser check. That is never retried or worked around."""


class _ExpiredError(PaperReaderError):
    pass


class OpenReviewSession:
    def __init__(self, login: Login, progress: Progress) -> None:
        self._login, self._progress = login, progress
        self._clients: dict[int, Any] = {}

    def call(self, api: int, request: Callable[[Any], T], label: str, page: str) -> T:
        """`request` gets the client. `page` is where a browser would show the same."""

        def attempt() -> T:
            self._progress.step(label)
            with self._explained(page):
                return request(self._client(api))

        try:
            return failures.retrying(attempt, label, self._progress)
        except _ExpiredError:  # a token lasts an hour
            self._login.token, self._clients = None, {}
            return failures.retrying(attempt, label, self._progress)

    def _client(self, api: int) -> Any:
        if api not in self._clients:
            self._clients[api] = self._connect(api)
        return self._clients[api]

    def _connect(self, api: int) -> Any:
        import openreview
        from requests.adapters import HTTPAdapter

        # The client logs in as it is made, before it could be given a timeout, if it sees these.
        login = {name: os.environ.pop(name, "") for name in _VARIABLES}
        try:
            kind = openreview.api.OpenReviewClient if api == 2 else openreview.Client
            client = kind(baseurl=base_url("OPENREVIEW", APIS[api]))
        finally:
            os.environ.update({name: value for name, value in login.items() if value})
        client.session.request = partial(client.session.request, timeout=TIMEOUT_SECONDS)
        client.session.hooks["response"].append(_check)
        for prefix in list(client.session.adapters):
            # Its own retries would sleep through a lockout of 40 minutes without a word.
            client.session.mount(prefix, HTTPAdapter())
        if self._login.token:
            client.headers["Authorization"] = f"Bearer {self._login.token}"
        elif any(login.values()):
            if not all(login.values()):
                raise PaperReaderError(f"Only half a login is set: {_LOGIN}.")
            client.session.max_redirects = 0  # a redirect could carry the password elsewhere
            client.login_user(*login.values(), mfa_code_provider=self._two_factor_code)
            client.session.max_redirects = 5
            self._login.token = client.token
        return client

    def _two_factor_code(self, _method: str) -> str:
        if not (code := self._progress.ask("Two-factor code from your authenticator app")):
            raise PaperReaderError(
                "This OpenReview account needs a two-factor code. Try again in a "
                "terminal, and enter it."
            )
        return code.strip()

    @contextmanager
    def _explained(self, page: str) -> Iterator[None]:
        try:
            import openreview
            import requests
        except ImportError as error:
            raise PaperReaderError(
                f"This needs OpenReview's client: {INSTALLING_CLIENT}."
            ) from error
        try:
            with redirect_stdout(sys.stderr):  # it prints its prompts
                yield
        except _ChallengeError:
            raise self._challenge(page) from None
        except openreview.MfaRequiredException:
            raise PaperReaderError(
                "This account's two-factor method needs a terminal: use the shell command, such "
                "as `paperreader show ID --reviews`."
            ) from None
        except openreview.OpenReviewException as error:
            raise self._refusal(error.args[0] if error.args else {}, page) from None
        except requests.exceptions.ChunkedEncodingError:
            raise failures.cut_off(_HOST) from None
        except (requests.ConnectionError, requests.Timeout) as error:
            if "Read timed out" in str(error):
                raise failures.stalled(_HOST) from None
            raise failures.offline(_HOST, type(error).__name__) from None
        except (requests.RequestException, ValueError, KeyError, TypeError) as error:
            raise PaperReaderError(
                f"No usable answer from OpenReview ({type(error).__name__}). Check your "
                f"connection, or open {page}"
            ) from None

    def _challenge(self, page: str) -> PaperReaderError:
        advice = "Open" if self._login.token else f"Either {_LOGIN}, or open"
        return PaperReaderError(f"OpenReview asks for its browser check. {advice} the page: {page}")

    def _refusal(self, details: object, page: str) -> PaperReaderError:
        facts = details if isinstance(details, dict) else {"message": details}
        name, message, token = str(facts.get("name")), str(facts.get("message")), self._login.token
        if "Challenge" in name or "ChallengeRequired" in message:
            return self._challenge(page)
        for secret in filter(None, (os.environ.get("OPENREVIEW_PASSWORD"), token)):
            message = message.replace(secret, "…")
        message = message[:200].rstrip(".")
        if not token and os.environ.get("OPENREVIEW_USERNAME"):
            return PaperReaderError(
                f"OpenReview refused the login: {message}. Check OPENREVIEW_USERNAME, "
                "OPENREVIEW_PASSWORD and any two-factor code."
            )
        is_expired = token and (facts.get("status") == 401 or "TokenExpired" in name)
        kind = _ExpiredError if is_expired else PaperReaderError
        return kind(f"OpenReview answered: {message}. Try again later, or open {page}")


def _check(reply: Any, **_: object) -> None:
    """Sees each reply before the client does."""
    status = reply.status_code
    if status == 429 or status >= 500:
        wait = failures.retry_after(reply.headers.get("Retry-After", ""))
        if wait is None and (told := _LOCKOUT.search(reply.text)):
            wait = int(told[1] or 0) * 60 + int(told[2] or 0)
        failures.check_overload(_HOST, status, wait)
    if status == 404 and "/login" not in reply.url:
        raise failures.NotFoundError("OpenReview has no such paper (404).")
    if not reply.is_redirect and reply.content[:200].lstrip().startswith(b"<"):
        raise _ChallengeError
