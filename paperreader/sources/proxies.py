"""The proxy variables as people set them, in the form that the HTTP libraries take."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address

_HOST = re.compile(r"(?:\w+://)?[\w.*-]+(?::\d+|/\d+)?", re.ASCII)


@contextmanager
def usable_proxies() -> Iterator[None]:
    """Make clients within it: Hugging Face's, too, reads nothing but the environment."""
    given = {name: text for name, text in os.environ.items() if name.lower().endswith("_proxy")}
    for name, text in given.items():
        if name.lower() == "no_proxy":
            os.environ[name] = ",".join(filter(None, map(_exempt, re.split(r"[,;\s]+", text))))
        else:  # as GNOME and Clash write it
            os.environ[name] = re.sub(r"(?i)^socks://", "socks5://", text.strip())
    try:
        yield
    finally:
        os.environ.update(given)


def _exempt(entry: str) -> str:
    """Empty for a range of IPv6 addresses, or whatever else would stop every request."""
    if _HOST.fullmatch(entry):
        return entry
    try:
        return str(IPv6Address(entry.lstrip("[").partition("]")[0].partition("%")[0]))
    except ValueError:
        return ""
