"""Makes requests to OpenReview, with the user's own login.

They are the same requests that OpenReview's own client makes. From Python 3.13 on, that client
cannot be installed without a compiler.
"""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from typing import Any

from paperreader.sources.failures import NotFoundError
from paperreader.sources.http import Download, HttpRequest, base_url, fetch
from paperreader.sources.source import Login
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress

# Venues up to 2023 are on API 1, and API 2 does not know them.
APIS = {2: "https://api2.openreview.net", 1: "https://api.openreview.net"}
_LOGIN = "set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD to your own login"
_STATUSES = (200, 400, 401, 403)
_QUESTIONS = {
    "totp": "Two-factor code from your authenticator app",
    "emailOtp": "Two-factor code that was sent to your email",
}


class OpenReviewSession:
    """Logs in when that is needed, and adds the token to each request."""

    def __init__(self, login: Login, progress: Progress) -> None:
        self._login = login
        self._progress = progress

    @contextmanager
    def reply(
        self, api: int, path: str, label: str, page: str, body: object = None
    ) -> Iterator[Download]:
        """Make a request. Errors point the user to `page`, where a browser shows the same data."""
        base, is_fresh = base_url("OPENREVIEW", APIS[api]), not self._login.token
        token = self._login.token = self._login.token or self._log_in(base, page)
        request = HttpRequest(base + path, label, statuses=_STATUSES, token=token, body=body)
        with fetch(request, self._progress) as reply:
            if is_fresh or reply.status != 401:
                self._check(reply, page, "OpenReview answered", f"Try again later, or open {page}")
                yield reply
                return
        self._login.token = None  # The token has expired: it lasts an hour.
        with self.reply(api, path, label, page, body) as reply:
            yield reply

    def _log_in(self, base: str, page: str) -> str | None:
        name, password = map(os.environ.get, ("OPENREVIEW_USERNAME", "OPENREVIEW_PASSWORD"))
        if not (name or password):
            return None
        if not (name and password):
            raise PaperReaderError(f"Only half a login is set: {_LOGIN}.")
        answer = self._post(f"{base}/login", {"id": name, "password": password}, page)
        if answer.get("mfaPending"):
            method = next((way for way in _QUESTIONS if way in str(answer.get("mfaMethods"))), "")
            if not method:
                return _token_by_passkey(base, name, password)
            pending = {"mfaPendingToken": answer.get("mfaPendingToken"), "method": method}
            if method == "emailOtp":
                self._post(f"{base}/mfa/challenge", pending, page)
            if not (code := self._progress.ask(_QUESTIONS[method])):
                raise PaperReaderError(
                    "This OpenReview account needs a two-factor code. Try again in a "
                    "terminal, and enter it."
                )
            answer = self._post(f"{base}/mfa/verify", pending | {"code": code.strip()}, page)
        if not (isinstance(token := answer.get("token"), str) and token.isprintable()):
            raise PaperReaderError(f"No usable answer from OpenReview to the login. Open {page}")
        return token

    def _post(self, url: str, body: Mapping[str, object], page: str) -> Mapping[str, Any]:
        request = HttpRequest(url, "Logging in to OpenReview", statuses=_STATUSES, body=body)
        advice = "Check OPENREVIEW_USERNAME, OPENREVIEW_PASSWORD and any two-factor code."
        try:
            with fetch(request, self._progress) as reply:
                self._check(reply, page, "OpenReview refused the login", advice)
                return object_in(reply)
        except NotFoundError as error:  # The caller must not take this for a missing paper.
            raise PaperReaderError(f"There is no login at {url} (404).") from error

    def _check(self, reply: Download, page: str, lead: str, advice: str) -> None:
        """Raise an error for a bad reply. A browser check is never retried or worked around."""
        if reply.is_web_page or (reply.status != 200 and b"Challenge" in reply.start(2000)):
            way = "Open" if self._login.token else f"Either {_LOGIN}, or open"
            raise PaperReaderError(f"OpenReview asks for its browser check. {way} the page: {page}")
        if reply.status != 200:
            is_json = reply.start(1) == b"{"
            message = str((object_in(reply).get("message") if is_json else "") or reply.status)
            for secret in filter(None, (os.environ.get("OPENREVIEW_PASSWORD"), self._login.token)):
                message = message.replace(secret, "…")
            raise PaperReaderError(f"{lead}: {message[:200].rstrip('.')}. {advice}")


def object_in(reply: Download) -> Mapping[str, Any]:
    value = next(reply.json(), None)
    return value if isinstance(value, dict) else {}


def _token_by_passkey(base: str, name: str, password: str) -> str:
    """Log in with OpenReview's own client, which handles the browser and the terminal."""
    if not find_spec("openreview"):
        raise PaperReaderError(
            "This OpenReview account has only a passkey. Add an authenticator app to it, or "
            "install OpenReview's client beside paperreader: pip install openreview-py"
        )
    import openreview  # This is an optional extra.

    try:
        with redirect_stdout(sys.stderr):  # The client prints its prompts.
            return str(openreview.api.OpenReviewClient(base, name, password).token)
    except (openreview.OpenReviewException, openreview.MfaRequiredException, OSError):
        raise PaperReaderError(
            "The login by passkey failed. It needs a terminal: use a shell command, such as "
            "`paperreader show ID --reviews`."
        ) from None
