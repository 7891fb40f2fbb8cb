"""Converts the proxy variables, as people set them, to the form that HTTP libraries accept."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address

_HOST = re.compile(r"(?:\w+://)?[\w.*-]+(?::\d+|/\d+)?", re.ASCII)


@contextmanager
def usable_proxies() -> Iterator[None]:
    """Fix the variables while a client is made. Hugging Face's reads only the environment."""
    given = {name: text for name, text in os.environ.items() if name.lower().endswith("_proxy")}
    for name, text in given.items():
        if name.lower() == "no_proxy":
            os.environ[name] = ",".join(filter(None, map(_exempt, re.split(r"[,;\s]+", text))))
        else:  # GNOME and Clash write socks:// for socks5://.
            os.environ[name] = re.sub(r"(?i)^socks://", "socks5://", text.strip())
    try:
        yield
    finally:
        os.environ.update(given)


def _exempt(entry: str) -> str:
    """Return a no_proxy entry, or "" if it would break every request, as an IPv6 range does."""
    if _HOST.fullmatch(entry):
        return entry
    try:
        return str(IPv6Address(entry.lstrip("[").partition("]")[0].partition("%")[0]))
    except ValueError:
        return ""
