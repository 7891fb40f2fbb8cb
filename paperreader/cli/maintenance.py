"""Commands that look after the library: backup, restore, pair, doctor and completion."""

import sys
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from paperreader.cli import console, parameters
from paperreader.cli.progress import BAR
from paperreader.library.doctor import Finding, examine
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.system.settings import Folders, load_settings

_file_argument = click.argument("path", metavar="FILE", type=parameters.FILE)


@click.command(epilog="Example: paperreader backup marks.json")
@_file_argument
@parameters.force_option
def backup(path: Path, force: bool) -> None:
    """Save your marks, notes, keys and settings, their papers, and all that you imported."""
    console.say(
        f"Saved {counted(console.workspace().writing.backup(path, force), 'paper')} to {path}."
    )


@click.command(epilog="Example: paperreader restore marks.json")
@_file_argument
def restore(path: Path) -> None:
    """Merge a backup into this library."""
    workspace = console.workspace()
    restored = workspace.editing.restore(path)
    console.say(f"Restored {counted(restored.papers, 'paper')}, with all marks.")
    console.warn(restored.warnings)


@click.command(epilog="Example, on each machine: paperreader pair ~/Dropbox/papers")
@click.argument("folder", required=False, type=click.Path(path_type=Path, file_okay=False))
@click.option("--stop", is_flag=True, help="Exchange no more. The library and the folder stay.")
def pair(folder: Path | None, stop: bool) -> None:
    """Keep the library the same on your machines, through a folder that you already sync.

    With no FOLDER: exchange now, and list the devices.
    """
    devices = console.workspace(exchanges_first=False).devices
    if folder and not stop:
        if others := devices.would_join(folder.expanduser()):
            console.say(f"These devices use {folder}, and get all your notes: {', '.join(others)}.")
            if sys.stdin.isatty() and not click.confirm("Are they all yours?", err=True):
                raise PaperReaderError("Not paired. For a colleague's marks, see `import --from`.")
        devices.pair(folder.expanduser())
    if not (shared := devices.folder):
        raise PaperReaderError("This library is not paired. Start with: paperreader pair FOLDER")
    warnings = devices.exchange(BAR)
    console.warn(warnings if devices.failure else devices.troubles())
    if stop:
        devices.stop()
        console.say(f"No longer paired through {shared}. All that has arrived stays.")
        return
    console.put(f"Paired through {shared}.")
    for device in (listed := devices.all()):
        console.put(f"  {device.id}  {device.name}  ({device.state})")
    if len(listed) == 1:
        console.say("No other device yet. On each, run `paperreader pair` with its copy of that.")


def _config(folders: Folders) -> Finding:
    from paperreader.tui.keymap import configured_commands  # it loads Textual

    try:
        configured_commands(load_settings(folders), folders.config_file)
    except PaperReaderError as error:
        return Finding("fault", "config", str(error))
    state = "" if folders.config_file.exists() else " (not there; the defaults apply)"
    return Finding("ok", "config", f"{folders.config_file}{state}")


@click.command()
def doctor() -> None:
    """Check the data, index, clipboard and terminal, and say what to do."""
    folders = Folders.find()
    findings = [_config(folders), *examine(folders, BAR)]
    for finding in findings:
        console.put(f"{finding.verdict:<6}{finding.subject:<10}{finding.detail}")
    sys.exit(any(finding.verdict == "fault" for finding in findings))


@click.command(epilog='Example, in ~/.bashrc: eval "$(paperreader completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that gives your shell tab completion."""
    writer = get_completion_class(shell)
    assert writer
    console.put(
        writer(context.find_root().command, {}, "paperreader", "_PAPERREADER_COMPLETE").source()
    )
