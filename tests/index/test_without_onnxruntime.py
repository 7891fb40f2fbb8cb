import sys

import pytest


@pytest.mark.parametrize("missing", ["onnxruntime", "tokenizers"])
def test_everything_works_by_words_and_doctor_says_why(
    stocked, shell, server, monkeypatch, missing
):
    monkeypatch.setitem(sys.modules, missing, None)
    shell("bookmark", "add", "Kelp000001")
    for command in (["recommend"], ["search", "how can we count the otters in a bay"]):
        result = shell(*command)
        assert "Kelp000002" in result.stdout and "paperreader model" not in result.stderr
    assert "needs onnxruntime" in shell("doctor").stdout
    assert "needs onnxruntime" in shell("model", code=1).stderr and server.requests == []
