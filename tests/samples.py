"""Invented papers. None of these texts or people is real."""

from paperreader.library.ingest.request import Request
from paperreader.text.identifiers import forum_url

STARTER_PAPERS = 19


def paper(id, title, abstract, authors=("Ada Test",), **facts):
    facts = {"venue": "ICLR 2026 Poster", "url": forum_url(id), **facts}
    return {"title": title, "abstract": abstract, "authors": list(authors), **facts}


PAPERS = [
    paper(
        "Kelp000001",
        "Kelp Forests as Graph Benchmarks",
        "We map kelp forests with underwater drones and release them as graph benchmarks. "
        "Error falls by 12% when $k \\geq 2$. Code is at https://github.com/example/kelp_maps.",
        ["Mira Müller", "Jo van der Berg"],
        venue="ICLR 2026 Oral",
        area="marine science",
        keywords="kelp; graph benchmarks",
        rating=8,
    ),
    paper(
        "Kelp000002",
        "Counting Otters in Kelp",
        "Underwater drones count otters in kelp forests. Fine-tuning a detector helps.",
        ["Li Wang"],
        area="marine science",
        keywords="Kelp, otters",
        rating=5.5,
    ),
    paper(
        "Kelp000003",
        "Urchin Barrens from Above",
        "Satellite images show where urchins replace kelp forests, after finetuning on drones.",
        area="marine science",
        keywords="urchins",
        rating=4,
    ),
    paper(
        "Bread00001",
        "Sourdough Starter Dynamics (SSD) for Bakers",
        "We model sourdough starter dynamics (SSD) from flour and yeast. Optimisation of the "
        "oven follows a {\\L}ojasiewicz inequality.",
        ["Sam Baker"],
        area="baking",
        keywords="sourdough starter dynamics",
        rating=6,
    ),
    paper(
        "Bread00002",
        "Faster SSD by Warm Flour",
        "Warm flour speeds up SSD, and yeast thrives. Oven optimization needs no fine tuning.",
        area="baking",
        keywords="SSD",
        rating=7,
    ),
    paper(
        "Bread00003",
        "Rye: A Harder Loaf",
        "Rye flour changes sourdough starter dynamics, since yeast meets less gluten in the oven.",
        area="baking",
    ),
    paper(
        "Chess00001",
        "Q* Plays Chess in C++",
        "A chess engine searches pawn endgames with Q* in C++ at $\\pi^3$ nodes per second.",
        area="games",
    ),
    paper(
        "Chess00002",
        "Pawn Endgames [b]Solved[/] & 100% Verified",
        "Every pawn endgame in chess is checked by an engine. Tokens [/INST] stay. \x1b[31mRed.",
        area="games",
    ),
    paper(
        "China00001", "大语言模型的推理", "我们研究大语言模型如何推理，并提出新的方法。", ["王小明"]
    ),
    paper(
        "-Reject001",
        "A Perpetual Motion Optimiser",
        "This optimiser needs no gradient and no energy.",
        venue="ICLR 2025",
        decision="Reject",
    ),
]

ABSTRACTS = [
    "Lighthouses guide ships along rocky coasts at night. We predict the rotation of their lamps "
    "from harbour records kept over two centuries. A small recurrent model beats every keeper's "
    "rule of thumb. The records and the model are released for other historians to use.",
    "Beehives hum at frequencies that reveal the health of their queen. Cheap microphones under "
    "the roof record this hum through a whole season. Our classifier warns of swarming three days "
    "early. Keepers in four valleys have confirmed its warnings.",
]


def ids(papers):
    return [paper.id for paper in papers]


def import_paths(workspace, paths, venue=None):
    return workspace.editing.importer.run(Request(tuple(paths), venue))
