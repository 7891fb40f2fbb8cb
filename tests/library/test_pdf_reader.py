"""`read`, its cache, and files that are not what they should be."""

import json
import os
import random
import signal
import time
from contextlib import closing

import pypdf
import pytest

from paperreader import PaperReaderError
from paperreader.document import checks
from paperreader.document.parsing import parse
from paperreader.library.pdfs import pdf_reader
from paperreader.library.pdfs.pdf_reader import PdfReader
from tests.conftest import FUZZ
from tests.pdfs import kelp_paper, one_page_pdf, pdf_of, scan


def test_read_prints_markdown_or_blocks(kelp, shell, sample_library, server):
    markdown = shell("read", "Kelp000001").stdout
    assert markdown.startswith("# Kelp Forests as Graph Benchmarks\n\nMira Müller")
    assert "\n## 2 Results\n" in markdown and "\n| Bay | Otters |\n" in markdown
    data = json.loads(shell("read", "--json", "Kelp000001").stdout)
    assert data["pages"] == 3
    assert data["blocks"][4] == {"kind": "heading", "text": "1 Introduction", "page": 1, "level": 1}
    assert sample_library.read("Kelp000001").as_json() == data and server.requests == []


def test_a_papers_words_stay_text(kelp, shell):
    kelp.write_bytes(one_page_pdf("\x1b[2J\x1b]0;title\x07 <b>[kelp](x)</b> # wades"))
    assert "\x1b" not in shell("read", "--json", "Kelp000001").stdout.encode().decode(
        "unicode_escape"
    )
    assert r"\<b\>\[kelp\](x)" in shell("read", "Kelp000001").stdout


def test_blocks_are_cached_by_content_and_a_bad_cache_is_made_again(kelp, stocked, monkeypatch):
    def read():
        with closing(PdfReader(kelp, stocked / "cache/blocks")) as pdf:
            return [(one.kind, one.spans, one.turns) for one in pdf.whole().blocks]

    first = read()
    with monkeypatch.context() as patch:
        patch.delattr(pdf_reader, "ChildProcess")
        assert read() == first
    (cached,) = (stocked / "cache/blocks").iterdir()
    cached.write_text(cached.read_text()[:99])
    assert read() == first
    kelp.write_bytes(one_page_pdf("Otters"))
    assert len(read()) == 1


def encrypted(path):
    writer = pypdf.PdfWriter()
    writer.add_blank_page(600, 800)
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(path)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (encrypted, "is encrypted"),
        (lambda path: path.write_bytes(kelp_paper()[:2000]), "is cut off"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(b"<html>Log in</html>"), "is a web page"),
        (lambda path: path.write_bytes(b"%PDF-1.4\nnothing\n%%EOF"), "is damaged"),
        (lambda path: path.write_bytes(pdf_of(*[[]] * 2001)), "more than the limit of 2,000"),
        (lambda path: os.truncate(path, checks.MOST_BYTES + 1), "more than the limit of 200 MB"),
    ],
)
def test_a_file_that_cannot_be_read_says_why_and_stays(kelp, shell, spoil, cause):
    spoil(kelp)
    assert cause in shell("read", "Kelp000001", code=1).stderr and kelp.exists()


def test_a_scan_says_so(kelp, shell):
    kelp.write_bytes(scan())
    result = shell("read", "Kelp000001")
    assert "is a scan" in result.stderr and "Page 2 is a picture" in result.stdout


def crash(*_):
    os.kill(os.getpid(), signal.SIGSEGV)


def hang(*_):
    time.sleep(600)


@pytest.mark.parametrize(("fault", "cause"), [(crash, "cannot be read"), (hang, "takes too long")])
def test_a_crash_or_a_hang_ends_only_the_child(kelp, tmp_path, monkeypatch, fault, cause):
    with closing(PdfReader(kelp, tmp_path)) as pdf:
        with monkeypatch.context() as patch, pytest.raises(PaperReaderError, match=cause):
            patch.setattr(pdf_reader, "PATIENCE_SECONDS", 0.5 if fault is hang else 60)
            pdf.call(fault, ())
        assert pdf.whole().pages == 3


@pytest.mark.parametrize("seed", range(4 * FUZZ))
def test_spoilt_numbers_and_letters_give_blocks_or_a_clear_error(write, seed):
    chance, words, read = random.Random(seed), kelp_paper().split(b" "), 0
    odd = [b"0", b"-1", b"99999999", b"-800", b"0.001", b"()", b"(\\033\\000)", b"Tz", b""]
    for _ in range(25):
        spoilt = [chance.choice(odd) if chance.random() < 0.02 else one for one in words]
        try:
            document = parse(write("a.pdf", b" ".join(spoilt)))
        except PaperReaderError:
            continue
        read += 1
        assert document.blocks
        assert all(one.text.replace("\n", "").isprintable() for one in document.blocks)
    assert read
