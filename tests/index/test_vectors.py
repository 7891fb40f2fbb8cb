"""The model, its download, and the papers' vectors."""

import json
import random
import subprocess

import numpy as np
import pytest

from paperreader import Library
from paperreader.domain.model import CHECKSUMS, DIMENSIONS, NETWORK
from paperreader.index.vectors import RECORD, Vectors
from paperreader.system.progress import Progress
from tests.samples import PAPERS, ids, import_paths, paper
from tests.servers import serve_model
from tests.terminal import READER

QUESTION = "how are otters counted from the air"


def fetch():
    """In a process of its own, since the client reads its address when it is imported."""
    return subprocess.run([*READER, "model"], capture_output=True, text=True, timeout=100)


def test_the_model_is_fetched_once_used_and_removed(stocked, model_files, server, shell):
    assert "`paperreader model`" in shell("search", QUESTION).stderr and server.requests == []
    serve_model(server, {name: (model_files / name).read_bytes() for name in CHECKSUMS})
    assert fetch().stderr == "Embedded 29 papers. Every paper has its vector.\n"
    server.reset()
    assert "Embedded 0 papers" in fetch().stderr and server.requests == []
    assert "words" not in shell("search", QUESTION).stderr
    shell("model", "--remove")
    assert "by words alone" in shell("search", QUESTION).stderr
    assert list((stocked / "cache").glob("vectors/*")) == []


@pytest.mark.parametrize("status", [200, 403, 404])
def test_a_failed_download_is_explained_and_leaves_words_working(stocked, server, shell, status):
    serve_model(server, dict.fromkeys(CHECKSUMS, b"<html>Sign in</html>"), status=status)
    result = fetch()
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "Cannot download" in result.stderr and "works by words" in result.stderr
    assert shell("search", QUESTION).stdout.startswith("Kelp000002")


def test_a_damaged_download_is_noticed_and_fetched_again(embedded, model, server, shell):
    whole = (model / NETWORK).read_bytes()
    (model / NETWORK).write_bytes(whole[:-9] + b"different")
    result = shell("search", QUESTION)
    assert result.stderr.count("is damaged") == 1 and result.stdout.startswith("Kelp000002")
    assert "is damaged" in shell("doctor", code=1).stdout
    serve_model(server, {NETWORK: whole})
    assert "Embedded 0 papers" in fetch().stderr


@pytest.mark.parametrize("files", [[], list(CHECKSUMS)])
def test_a_useless_folder_of_the_users_is_explained_and_kept(
    stocked, shell, tmp_path, monkeypatch, files
):
    (tmp_path / "mine/onnx").mkdir(parents=True)
    for name in files:
        (tmp_path / "mine" / name).write_text("{}")
    monkeypatch.setenv("PAPERREADER_MODEL", str(tmp_path / "mine"))
    for command in (["search", QUESTION], ["similar", "Kelp000001"]):
        result = shell(*command)
        assert result.stderr.count("PAPERREADER_MODEL") == 1 and "Kelp000002" in result.stdout
    assert "cannot be used" in shell("model", code=1).stderr
    shell("model", "--remove")
    assert all((tmp_path / "mine" / name).exists() for name in files)


def test_only_papers_whose_text_changed_are_embedded(embedded, write):
    changed = [
        PAPERS[0] | {"rating": 1},
        PAPERS[1] | {"abstract": "Walruses."},
        paper("New0000001", "New", ""),
    ]
    import_paths(embedded, [write("a.json", changed)])
    assert (embedded.meaning.missing(), embedded.meaning.embed(), embedded.meaning.missing()) == (
        3,
        2,
        0,
    )


def test_a_build_that_is_stopped_resumes(model, workspace):
    class Stopping(Progress):
        def step(self, label, done=0, total=None):
            if done:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.meaning.embed(Stopping())
    assert (workspace.meaning.missing(), workspace.meaning.embed()) == (9, 9)


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:-900], lambda data: data[:-9] + bytes(9), lambda data: b"x" * 5000]
)
def test_damaged_vectors_are_made_again(embedded, shell, spoil):
    (path,) = embedded.folders.vectors.iterdir()
    whole = path.read_bytes()
    path.write_bytes(spoil(whole))
    shell("doctor")
    shell("model")
    assert path.read_bytes()[400:] == whole[400:]  # the first record is of no paper


def test_junk_in_the_vectors_is_noticed_and_never_ranked(embedded, shell):
    (path,) = embedded.folders.vectors.iterdir()
    data, size = bytearray(path.read_bytes()), path.stat().st_size // 30
    for start in range(size + 100, len(data), size):  # inside the body of each record
        data[start : start + 200] = random.Random(start).randbytes(200)
    path.write_bytes(data)
    assert "29 papers" in shell("doctor").stdout.partition("model")[2]
    result = shell("search", QUESTION)
    assert result.stdout.startswith("Kelp000002")


def test_a_small_import_is_embedded_and_ranked_as_in_the_shell(embedded, write, shell):
    new = paper("New0000001", "Glaciers in Retreat", "Ice sheets melt as the climate warms.")
    with Library.open() as library:
        library.import_file(write("a.json", [new]))
        found = ids(library.search(question := "why is frozen polar water disappearing"))
    assert found[0] == "New0000001"
    assert found == [one["id"] for one in json.loads(shell("search", question, "--json").stdout)]


def test_one_vector_gives_exactly_the_cosines_that_it_gives_among_others(
    stocked, workspace, tmp_path
):
    """Two libraries compute them, and a suggestion must not depend on the order of the marks."""
    columns = workspace.indexer.current.get().columns
    records = np.zeros(columns.size - 2, RECORD)  # the last papers have no vector yet
    records["vector"] = np.random.default_rng(0).integers(-127, 128, (len(records), DIMENSIONS))
    records["vector"][1:3] = [[127], [-127]]
    records.tofile(tmp_path / "vectors")
    vectors = Vectors(tmp_path / "vectors", columns)
    for row in (1, 2, 3):
        (alone,), (twice,) = (vectors.nearest(vectors.of([row] * count), 1) for count in (1, 2))
        assert alone.tolist() == twice.tolist() and alone.argmax() == row and not alone[-2:].any()
