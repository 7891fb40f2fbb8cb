"""Queries as people ask them: framed, in sentences, and in Chinese."""

import pytest

from paperreader.domain.results import Ranking
from paperreader.library.finding.view_types import SearchView
from paperreader.search import dictionary
from paperreader.search.framing import unframed
from paperreader.search.glossary import glosses
from paperreader.system.settings import ASSETS
from tests.samples import import_paths, paper

KELP = ["Kelp000001", "Kelp000002", "Kelp000003"]
WHALES = "which sea mammals were tallied among seaweed"  # no sample has any of these words


def ask(workspace, query):
    results = workspace.views.results(SearchView(query=query))
    return [one.id for one in workspace.views.papers(results.rows)], results


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("papers about reward hacking", "reward hacking"),
        ("Recent work on reward hacking", "reward hacking"),
        ("what's new in pruning?", "pruning"),
        ("Could you find me some good articles regarding LoRA, please", "LoRA,"),
        ("I am looking for papers related to on-policy learning", "on-policy learning"),
        ("papers on in context learning", "in context learning"),
        ("state of the art in depth estimation", "depth estimation"),
        ("show me the latest diffusion papers", "diffusion"),
        ("papers that use mamba", "mamba"),
        ("papers that ? use mamba", "use mamba"),
        ("what is grokking", "grokking"),
        ("is:oral papers about kelp -otters", "is:oral kelp -otters"),
        *(
            (same, same)
            for same in (
                "work stealing", "research agents", "in context learning", "deep research",
                "new task adaptation", "papers about", '"papers about" kelp',
                "title:papers on kelp",
                "scientific papers", "what is the best optimiser",
            )
        ),
    ],
)  # fmt: skip
def test_only_a_frame_is_dropped(typed, left):
    assert unframed(typed, lambda run: run == ["scientific", "papers"]).strip() == left


def test_a_framed_topic_ranks_as_the_topic_and_says_so(workspace):
    found, results = ask(workspace, "recent work on kelp forests")
    assert found == ask(workspace, "kelp forests")[0] and "“kelp forests”" in results.notice
    assert not workspace.views.matching("recent work on kelp forests")


def test_a_word_that_a_paper_uses_is_no_typo(workspace, write):
    titles = ["Rewards Lacking in Mazes", "Hacking a Harpsichord", "Cheap Tests", "Pupils Cheat"]
    import_paths(workspace, [write("a.json", [{"title": one} for one in titles])])
    workspace.indexer.update()
    for query in ("hacking mazes", "cheat tests", "models that cheat on their tests"):
        _, results = ask(workspace, query)
        assert results.query == query and "Showing" not in results.notice


def test_a_title_is_recalled_through_a_slip_that_makes_a_word(workspace, write):
    titles = ["Lemon Tasting Form Letters", "Notes from Lemon Tasting", "Lemon Tasting Lemon"]
    import_paths(workspace, [write("a.json", [{"title": one} for one in titles])])
    workspace.indexer.update()
    rows = ask(workspace, "notes form lemon")[1].rows
    assert workspace.views.papers(rows)[0].title == titles[1]


def test_a_question_needs_only_some_of_its_words(workspace):
    found, results = ask(workspace, "how do underwater drones count the otters that nap")
    assert found[0] == "Kelp000002" and results.ranking is Ranking.WORDS


def test_meaning_finds_what_shares_no_word(embedded):
    found, results = ask(embedded, WHALES)
    assert found[0] == "Kelp000002" and results.ranking is Ranking.MEANING
    assert set(found) <= set(KELP) and not embedded.views.matching(WHALES)


@pytest.mark.parametrize(
    ("exact", "allowed"),
    [("is:oral", KELP[:1]), ("-otters", KELP[::2]), ('"satellite images"', KELP[2:])],
)
@pytest.mark.parametrize("padding", [0, 80])
def test_the_rest_of_a_query_stays_exact(embedded, exact, allowed, padding):
    found, _ = ask(embedded, f"how is kelp watched from afar {'and kelp ' * padding} {exact}")
    assert sorted(found) == allowed


def test_a_pasted_paragraphs_own_quotes_and_dashes_exclude_nothing(workspace):
    paragraph = f'We call it "sea gardening" {"and then " * 20} as drones -otters too- count kelp.'
    assert ask(workspace, paragraph)[0][0] == "Kelp000002"
    assert ask(workspace, f"{paragraph} is:oral")[0] == KELP[:1]


def test_part_of_a_title_comes_before_what_it_means(embedded, write):
    recalled = paper("New0000001", "Counting Otters with Underwater Drones Is Like Baking", "Rye.")
    import_paths(embedded, [write("a.json", [recalled | {"abstract": "Rye loaf. " * 40}])])
    embedded.upkeep.prepare_search()
    assert ask(embedded, "counting otters with underwater drones is")[0][0] == "New0000001"


def test_short_queries_and_nonsense_are_not_ranked_by_meaning(embedded):
    assert ask(embedded, "kelp forests")[1].ranking is Ranking.TERMS
    assert ask(embedded, "zzzq qqqz xxzz wwqq zzzy")[0] == []


def test_a_paper_with_no_vector_is_ranked_by_words(embedded, write):
    import_paths(embedded, [write("a.json", [paper("New0000001", "Tallied Seaweed", "")])])
    embedded.indexer.update()
    found, results = ask(embedded, WHALES)
    assert embedded.meaning.missing() == 1 and results.ranking is Ranking.MEANING
    assert {"New0000001", "Kelp000002"} <= set(found[:3])


@pytest.mark.parametrize(
    ("query", "english"),
    [
        ("奖励黑客", "reward hacking"),
        ("獎勵黑客", "reward hacking"),
        ("有没有关于奖励黑客的最新论文？", "reward hacking"),
        ("kelp 微调", "kelp fine-tuning"),
        ("kelp微调", "kelp fine-tuning"),
        ("kelp -微调", "kelp -fine-tuning"),
        ("卫星 OR otters", "satellite OR otters"),
        ("title:基准", "title:benchmark"),
    ],
)
def test_chinese_finds_what_the_english_does(workspace, query, english):
    found, results = ask(workspace, query)
    assert found and found == ask(workspace, english)[0] and "→" in results.notice


def test_chinese_papers_come_first_and_the_terms_are_highlighted(workspace):
    found, results = ask(workspace, "语言模型")
    assert found[0] == "China00001" and len(found) > 1
    assert results.highlighter.ranges("A language model") == [(2, 10), (11, 16)]
    assert ask(workspace, '"语言模型"')[0] == ["China00001"]


def test_unknown_chinese_is_named(workspace):
    found, results = ask(workspace, "鲸鱼")
    assert found == [] and "鲸鱼 → whale" in results.notice
    found, results = ask(workspace, "囧卫星")
    assert found == KELP[2:] and "No English term is known for 囧" in results.notice


@pytest.mark.parametrize("question", ["怎么用无人机数清楚水獭", "怎麼用無人機數清楚水獺"])
def test_everyday_words_get_their_english_from_the_dictionary(workspace, question):
    found, results = ask(workspace, question)
    assert found[0] == "Kelp000002" and "水獭 → otter" in results.notice


def test_a_negation_is_said_to_be_left_out(workspace):
    assert "Left out: 不用. To exclude" in ask(workspace, "不用卫星的基准")[1].notice


def test_the_dictionary_is_not_loaded_for_terms_of_the_field(monkeypatch):
    monkeypatch.setattr(dictionary, "_loaded", None)
    assert [one.english for one in glosses("关于扩散模型的论文")] == [
        (),
        ("diffusion model",),
        (),
        (),
    ]


def test_the_small_word_of_a_term_is_highlighted_only_in_it(workspace):
    text = "One of a chain of thought"
    ranges = ask(workspace, "思维链")[1].highlighter.ranges(text)
    assert ranges and min(ranges)[0] == text.index("chain")


def test_the_longest_words_win():
    assert [one.chinese for one in glosses("在线性模型中的图神经网络")] == [
        "在", "线性", "模型", "中", "的", "图神经网络",
    ]  # fmt: skip


def test_a_word_is_not_cut_in_half():
    assert [one.english for one in glosses("核桃")] == [("walnut",)]
    assert [one.chinese for one in glosses("推理过程")] == ["推理", "过程"]


def test_the_glossary_is_broad_and_gives_each_word_once():
    lines = (ASSETS / "glossary-zh.txt").read_text("utf-8").splitlines()
    entries = [line.split("=") for line in lines if line and not line.startswith("#")]
    words = [word for spellings, _ in entries for word in spellings.split()]
    assert sorted({word for word in words if words.count(word) > 1}) == []
    assert sum(len(spellings.split()) for spellings, english in entries if english) > 1000
