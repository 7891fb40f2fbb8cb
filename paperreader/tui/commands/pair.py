"""Pairing from the reader."""

from paperreader.system.progress import counted
from paperreader.tui.commands.parts import Parts
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path


async def choose(ui: Parts) -> None:
    devices = ui.workspace.devices
    old, others = devices.folder, counted(len(devices.all()) - 1, "other device")
    remark = f"Paired with {others}. Clear it to stop." if old else "One that you already sync."
    prompt = Prompt("Shared folder", old, remark=remark, complete=complete_path)
    if typed := await ui.runner.ask(prompt):
        await ui.runner.in_turn(lambda: devices.pair(typed_path(typed)))
        ui.bar.say(f"Paired through {devices.folder}. Do the same on your other machines.")
    elif old and typed is not None:
        await ui.runner.in_turn(devices.stop)
        ui.bar.say("No longer paired. All that has arrived stays.")
