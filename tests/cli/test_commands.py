import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import paperreader
from paperreader.cli.root import root
from paperreader.tui.commands.table import FUNCTIONS
from paperreader.tui.keymap import COMMANDS
from tests.samples import PAPERS

PROJECT = Path(__file__).parents[2]


def test_the_public_surface():
    assert paperreader.__all__ == ["Library", "Paper", "PaperReaderError"]


def test_a_starter_paper_as_json(shell):
    paper = json.loads(shell("show", "https://openreview.net/forum?id=O3shkBWM2s", "--json").stdout)
    assert paper.keys() == {
        "id", "title", "abstract", "source_title", "source_abstract", "provisional_title",
        "authors", "venue", "year", "decision", "track", "area", "keywords", "rating", "url",
        "pdf_url", "doi", "tldr", "translation", "key", "bookmarked", "tags", "note", "reference",
        "events", "pdf_path", "highlights", "others",
    }  # fmt: skip
    assert (paper["key"], paper["venue"], paper["year"], paper["abstract"]) == (
        "liu2026robust",
        "ICLR",
        2026,
        None,
    )
    assert "Model-written summary" in shell("show", "liu2026robust").stdout


def test_search_and_bookmark(stocked, shell):
    assert len(json.loads(shell("search", "--limit", 0, "--json").stdout)) == 29
    assert json.loads(shell("search", "zzzzqq", "--json").stdout) == []
    assert shell("search", "kelp", "-otters", "-benchmarks").stdout.startswith("Kelp000003  Urchin")
    shell("bookmark", "add", "-Reject001", "Kelp000001")
    shell("bookmark", "remove", "Kelp000001")
    assert "No paper has" in shell("bookmark", "add", "Kelp000002", "nothing", code=1).stderr
    assert [one["id"] for one in json.loads(shell("bookmark", "list", "--json").stdout)] == [
        "-Reject001"
    ]


def test_import_from_standard_input_and_a_folder(shell, write, tmp_path):
    assert "2 added" in shell("import", "-", input=json.dumps(PAPERS[:2])).stdout
    (tmp_path / "lists").mkdir()
    for name, content in {
        "a.json": PAPERS[:3],
        "README.md": "About",
        "empty.csv": "",
        "x.png": "?",
    }.items():
        write(f"lists/{name}", content)
    result = shell("import", "lists")
    assert (
        "1 added, 0 updated, 2 unchanged, 1 skipped" in result.stdout
        and "empty.csv" in result.stderr
    )


@pytest.mark.parametrize(
    "arguments",
    [["import", "gone.csv"], ["gone.csv"], ["cite", "O3shkBWM2s", "--copy"], ["sync", "nowhere"]],
)
def test_a_failure_is_one_line(shell, monkeypatch, arguments):
    monkeypatch.setenv("SSH_CONNECTION", "yes")
    assert re.fullmatch(r"paperreader: [^\n]+\n", shell(*arguments, code=1).stderr)


@pytest.mark.parametrize(
    "arguments",
    [
        ["serch"],
        ["search", "--jsno"],
        ["cite"],
        ["cite", "x", "--style", "x"],
        ["search", "--limit", "-1"],
    ],
)
def test_wrong_usage(shell, arguments):
    assert "Usage:" in shell(*arguments, code=2).stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("theme = ", "not valid TOML"),
        ("theme = 'mauve'", "one of dark, light"),
        ("colour = 1", "not a setting"),
        ("[keys]\nfly = 'a'", "not a command"),
        ("[keys]\nquit = 'cntrl+q'", "not a key"),
    ],
)
def test_doctor_explains_a_bad_config(stocked, shell, config, cause):
    (stocked / "config.toml").write_text(config)
    report = shell("doctor", code=1).stdout
    assert cause in report and all(
        part in report for part in ("29 papers", "index", "clipboard", "terminal")
    )


def test_other_commands_warn_of_a_bad_config_and_go_on(stocked, shell):
    (stocked / "config.toml").write_text("theme = ")
    result = shell("search", "otters")
    assert "not valid TOML" in result.stderr and "Kelp000002" in result.stdout


def test_version_and_completion(shell):
    assert re.match(r"paperreader, version \d", shell("--version").stdout)
    assert "_PAPERREADER_COMPLETE" in shell("completion", "zsh").stdout


def test_the_manual_lists_every_key_and_command():
    reader, commands = (
        (PROJECT / f"docs/{page}.md").read_text(encoding="utf-8") for page in ("usage", "commands")
    )
    for command in COMMANDS:
        keys = " ".join(f"`{key}`" for key in command.keys)
        assert f"| {keys} | {command.help} | `{command.name}` |" in reader
    assert [name for name in root.commands if f"paperreader {name}" not in commands] == []


def test_the_links_between_the_docs_lead_somewhere():
    for page in (*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")):
        for path, heading in re.findall(r"\]\(([\w./]+)#?([\w-]*)\)", page.read_text("utf-8")):
            text = (page.parent / path).read_bytes().lower().replace(b" ", b"-")
            assert not heading or f"#-{heading}\n".encode() in text, page


def test_every_key_leads_to_a_function():
    assert [command.name for command in COMMANDS] == list(FUNCTIONS.by_name)


def test_a_command_with_no_progress_to_show_builds_no_bar(stocked):
    code = (
        "import sys; from paperreader.cli.root import root; "
        "root(['bookmark', 'list'], standalone_mode=False); print('rich.progress' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
