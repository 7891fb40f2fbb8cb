"""Downloads through real proxies on loopback: microsocks and tinyproxy."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from paperreader.domain.model import CHECKSUMS
from tests.samples import PAPERS
from tests.servers import note, openreview_routes, serve_model, site_files
from tests.shared import needs
from tests.terminal import READER

# Each proxy makes its own connections from here, which the stand-in sees.
OUTSIDE = "127.0.0.7"
EXEMPT = "::1, [::1]:8080,fe80::/10,fd00::1%eth0;<local>,*.example.org,10.0.0.0/8"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def running(command, port):
    with subprocess.Popen(map(str, command), stderr=subprocess.DEVNULL) as proxy:
        try:
            for _ in range(200):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.02)
            yield f"me:secret@127.0.0.1:{port}"
        finally:
            proxy.kill()


@pytest.fixture
def socks():
    port = free_port()
    login = "-u", "me", "-P", "secret"
    with running(["microsocks", "-i", "127.0.0.1", "-p", port, "-b", OUTSIDE, *login], port) as at:
        yield at


@pytest.fixture
def http(write):
    port = free_port()
    settings = f"Port {port}\nListen 127.0.0.1\nBind {OUTSIDE}\nBasicAuth me secret\nLogLevel Error"
    with running(["tinyproxy", "-d", "-c", write("proxy.conf", f"{settings}\n")], port) as at:
        yield at


@pytest.fixture(autouse=True)
def services(server, login, monkeypatch):
    server.routes |= site_files(PAPERS[:1]) | openreview_routes(
        [note("Tide000001", {"title": "T"})]
    )
    monkeypatch.setenv("no_proxy", EXEMPT)


@needs("microsocks", "tinyproxy")
@pytest.mark.parametrize(
    "setting",
    [
        "ALL_PROXY=socks5://{socks}",
        "all_proxy=socks5h://{socks}",
        "ALL_PROXY=socks://{socks}/",
        "http_proxy=http://{http}",
        "http_proxy={http}",
    ],
)
def test_every_request_goes_through(server, shell, monkeypatch, socks, http, setting):
    monkeypatch.setenv(*setting.format(socks=socks, http=http).split("="))
    assert "1 added" in shell("sync", "--from", "site").stdout
    assert "1 added" in shell("add", "Tide000001").stderr
    assert {one.sender for one in server.requests} == {OUTSIDE}
    assert os.environ["no_proxy"] == EXEMPT
    monkeypatch.setenv("no_proxy", f"{EXEMPT},127.0.0.1")
    shell("sync", "--from", "site")
    assert server.requests[-1].sender != OUTSIDE


@needs("microsocks")
def test_so_does_the_model(server, monkeypatch, socks, model_files):
    serve_model(server, {name: (model_files / name).read_bytes() for name in CHECKSUMS})
    monkeypatch.setenv("ALL_PROXY", f"socks://{socks}")
    subprocess.run([*READER, "model"], check=True)
    assert {one.sender for one in server.requests} == {OUTSIDE}


@needs("microsocks", "tinyproxy")
@pytest.mark.parametrize("fault", ["password", "kind", "port", "version"])
def test_a_wrong_proxy_is_named_without_its_password(shell, monkeypatch, socks, http, fault):
    address = {
        "password": f"socks5://{socks.replace('me:', 'you:')}",
        "kind": f"http://{socks}",
        "port": f"socks5://me:secret@127.0.0.1:{free_port()}",
        "version": f"socks4://{socks}",
    }
    monkeypatch.setenv("ALL_PROXY", address[fault])
    said = shell("sync", "--from", "site", code=1).stderr
    assert "proxy" in said and "secret" not in said


def test_a_missing_file_of_certificates_is_named(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "gone.pem")
    done = subprocess.run([*READER, "sync", "--from", "site"], capture_output=True, text=True)
    assert "SSL_CERT_FILE (gone.pem)" in done.stderr
