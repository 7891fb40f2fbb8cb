"""Textual's terminal driver, without its request for kitty's keyboard protocol.

Under that protocol an input method's text comes as one escape sequence. Textual gives up on a
sequence of over 32 characters, so five Chinese characters would be typed as their code. Textual's
own switch also stops it from reading such keys, which some terminals send without being asked.
"""

import re

from textual.driver import Driver

_KITTY_KEYS_REQUEST = re.compile(r"\x1b\[>\d+u")


def without_kitty_keys(platform_driver: type[Driver]) -> type[Driver]:
    """Return a driver like this platform's that leaves the keyboard in its usual mode."""

    class PlainKeysDriver(platform_driver):  # type: ignore[valid-type, misc]
        """Writes everything except that request."""

        def write(self, data: str) -> None:
            if not _KITTY_KEYS_REQUEST.fullmatch(data):
                super().write(data)

    return PlainKeysDriver
