"""The libraries that are measured. Each is built once, and copied for whatever changes it."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np

from paperreader.domain.model import DIMENSIONS
from paperreader.index.vector_builder import update_vectors
from paperreader.library.workspace import Workspace
from paperreader.system.progress import SILENT
from paperreader.system.settings import Folders
from tests.benchmarks.measures import shell
from tests.shared import DATA

SMALL, LARGE = 4_302, 54_302
FILES = {SMALL: [DATA / "iclr2026.csv"], LARGE: [DATA / "iclr2026.csv", DATA / "archive.jsonl.gz"]}


def opened(home):
    return closing(Workspace(Folders.find(home)))


class Libraries:
    def __init__(self, scratch, is_small):
        self._scratch = scratch
        self._homes = {}
        self.sizes = [SMALL] if is_small else [SMALL, LARGE]

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def build(self, size):
        """Import a library into a new home, and return how many seconds that took."""
        self._homes[size] = self.new_folder()
        return shell(self._homes[size], "import", *FILES[size])

    def home(self, size):
        if size not in self._homes:
            self.build(size)
        return self._homes[size]

    def copy(self, size):
        home = shutil.copytree(self.home(size), self.new_folder() / "home")
        os.sync()  # or the launches would wait for the copy to reach the disk
        return home


def add_model(home):
    """Fetch the model, and give the papers random vectors, which cost a search just as much."""
    chance = np.random.default_rng(0)

    def embed(_text):
        vector = chance.standard_normal(DIMENSIONS)
        return vector / np.linalg.norm(vector)

    with opened(home) as workspace:
        workspace.online.fetch_model(workspace.meaning, SILENT)
        folder, model = workspace.folders.vectors, workspace.meaning.model.name
        update_vectors(folder, model, workspace.store.papers, lambda: embed, SILENT)
