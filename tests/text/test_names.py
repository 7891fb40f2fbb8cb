import pytest
from hypothesis import given

from paperreader.text.names import Name, read_names, split_authors, split_name, tidy_authors
from tests.soup import soup

ADA_AND_BO = ("Ada Test", "Bo Sample")


@pytest.mark.parametrize(
    ("line", "authors"),
    [
        ("Ada Test, Bo Sample", ADA_AND_BO),
        ("Ada Test; Bo Sample", ADA_AND_BO),
        ("Test, Ada; Sample, Bo", ADA_AND_BO),
        ("Test, Ada and Sample, Bo", ADA_AND_BO),
        ("Test, Ada, Sample, Bo, and Ruiz, Eva M.", (*ADA_AND_BO, "Eva M. Ruiz")),
        ("Test, Sample, Ruiz, and Tan", ("Test", "Sample", "Ruiz", "Tan")),
        ("Ada Test, and Bo Sample", ADA_AND_BO),
        ("Test, A., Sample, B.", ("A. Test", "B. Sample")),
        ("Ada Test, Jr., Bo Sample", ("Ada Test Jr.", "Bo Sample")),
        ("van der Berg, Jo", ("Jo van der Berg",)),
        ("张三、李四", ("张三", "李四")),
        ("张三，李四", ("张三", "李四")),
        ("Anonymous", ()),
        ("Test A., Sample B.-C., Dos Santos H.B.", ("A. Test", "B.-C. Sample", "H.B. Dos Santos")),
        ("Test A, Sample BC.", ("A Test", "BC Sample")),
        ("Test A; Sample BC", ("A Test", "BC Sample")),
        ("Ada Test, Weinan E", ("Ada Test", "Weinan E")),
        ("Ada Test et al.", ("Ada Test",)),
        ("Ada Test; Bo Sample; Ada Test; Bo Sample", ADA_AND_BO),
        ("Li Wang; Li Wang", ("Li Wang", "Li Wang")),
        ("Li Wang; Ada Test; Li Wang", ("Li Wang", "Ada Test", "Li Wang")),
    ],
)
def test_author_lines(line, authors):
    assert tidy_authors(read_names(split_authors(line))) == authors


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Jo van der Berg", Name("van der Berg", "Jo")),
        ("Ada Test Jr.", Name("Test", "Ada", "Jr.")),
        ("Jing MA", Name("MA", "Jing")),
        ("Xiao Bin Li", Name("Li", "Xiao Bin")),
        ("Example Research Team", Name("Example Research Team")),
    ],
)
def test_name_parts(name, parts):
    assert split_name(name) == parts


@given(soup([*" ,;.()-&", " and ", "Ada", "van", "Jr.", "III", "王", "B.", "Dr."]))
def test_splitting_a_name_drops_no_word(line):
    for name in tidy_authors(read_names(split_authors(line))):
        family, given_name, suffix = split_name(name)
        assert sorted(f"{given_name} {family} {suffix}".split()) == sorted(name.split())
