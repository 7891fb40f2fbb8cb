"""Pairing from the reader."""

from pathlib import Path

from paperreader.system.progress import counted
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item
from paperreader.tui.screens.picker import Picker
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path


async def choose(ui: Parts) -> None:
    devices = ui.workspace.devices
    old, others = devices.folder, counted(len(devices.all()) - 1, "other device")
    remark = f"Paired with {others}. Clear it to stop." if old else "One that you already sync."
    prompt = Prompt("Shared folder", old, remark=remark, complete=complete_path)
    if typed := await ui.runner.ask(prompt):
        await _pair(ui, typed_path(typed))
    elif old and typed is not None:
        await ui.runner.in_turn(devices.stop)
        ui.bar.say("No longer paired. All that has arrived stays.")


async def _pair(ui: Parts, folder: Path) -> None:
    devices = ui.workspace.devices
    if others := await ui.runner.in_turn(lambda: devices.would_join(folder)):
        choices = [
            *map(Item, others),
            Item("Do not pair", False),
            Item("They are mine: pair", True),
        ]
        title = "These devices use that folder, and would get all your notes"
        if not await ui.runner.ask(Picker(title, choices, verb="choose")):
            return
    await ui.runner.in_turn(lambda: devices.pair(folder))
    ui.bar.say(f"Paired through {devices.folder}. Do the same on your other machines.")
