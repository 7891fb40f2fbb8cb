"""Tells an abstract from other kinds of writing, by its vocabulary."""

import re
from collections import Counter

from paperreader.formats.lists.titles import word_count

# The words that are typical of each other kind of writing.
_SIGNS = {
    "a licence": r"\b(?:licen[cs]e[ds]?|copyrights?|warrant(?:y|ies)|hereby|liab(?:le|ility)|shall"
    r"|redistribut\w+|permission|terms and conditions|trademarks?)\b",
    "a changelog": r"\bv?\d+\.\d+\.\d+\b|#\d\d|\b(?:change ?log|unreleased|bug ?fix\w*)\b"
    r"|^\W*(?:fix|add|remove|update|bump)(?:e?[ds])? ",
    "documentation": r"`[^`'\n]+`|\w\(\)|\s--[a-z]|\w@\w+\.|\b(?:you|your|please|awesome|readme"
    r"|pull requests?|install(?:ed|ing|ation)?|feel free|let's|contributors|maintainers"
    r"|this (?:repo|repository|list|page|file|blog|post|package|library|module|document|guide"
    r"|section|program)|python|api)\b|欢迎|本仓库|本项目|安装|请"
    r"|^\S+(?: also)? (?:provides|is an? (?:\S+ ){0,3}(?:library|package|module|tool))\b",
    "notes": r"(?-i:\bI(?:'m|'ve|'ll| [a-z]+ ))|\b(?:my|to-?do|tomorrow|yesterday"
    r"|(?:next|last|this) week|(?:mon|tues|wednes|thurs|fri)day|action items?|we (?:read|liked?|met"
    r"|argued|discussed|should|meant|maintain|welcome|agreed|decided|talked|need to))\b"
    r"|我觉得|明天|今天|下周|开会",
}
_OTHER_WRITING = {kind: re.compile(sign, re.I | re.M) for kind, sign in _SIGNS.items()}
_RESEARCH = re.compile(
    r"(?i)\b(?:we|our|th(?:is|e present) (?:paper|work|article|review|survey)|stud(?:y|ies|ied)"
    r"|propos\w+|shows?|shown|showed|demonstrat\w+|investigat\w+|examin\w+|evaluat\w+|experiment\w*"
    r"|results|findings|found|reveal\w*|suggest\w*|analys[ie]s|methods?|approach\w*|outperform\w*"
    r"|significant\w*|evidence|hypothes\w+|theor\w+|research|novel|prove[ds]?|measure\w*|effects?"
    r"|conclusions?|models?|accuracy|observ\w+|compar(?:ed|ison)|described|presented|report(?:ed)?"
    r"|identified|determin\w+|associated|indicat\w+|estimat\w+|assess\w*|samples?|aim(?:s|ed)?"
    r"|algorithms?|recover(?:s|ed)|literature|participants|patients|species)\b"
    r"|本文|我们|提出|研究|实验|结果|表明|方法|分析|模型"
)
_OWN_VOICE = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Ii]n this (?:paper|work|study|article))\b")
_THIS_WORK = re.compile(r"(?i)\b(?:this|present) (?:paper|work|study|article)\b|本文|我们|本研究")
_ON_THE_AUTHORS = re.compile(r"\b(?:the authors?|they (?:propose|show|introduce|find))\b", re.I)
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:Fig(?:ure|\.)|Table|Sec(?:tion|\.)|Eq(?:uation|\.)|Appendix) ?\(?\d|!\[|\$\$"
)
# An impersonal text needs this many words to count as an abstract. A reader's summary is impersonal
# too, but shorter.
_USUAL_ABSTRACT = 110
_SHORTEST_ABSTRACT = 30


def other_writing(text: str) -> Counter[str]:
    """Count the signs of each other kind of writing, such as a licence, in the text."""
    return +Counter({kind: len(sign.findall(text)) for kind, sign in _OTHER_WRITING.items()})


def research_tone(text: str) -> int:
    """Return a score that is above 0 for an abstract, and below 0 for other writing."""
    return len({sign.lower() for sign in _RESEARCH.findall(text)}) - other_writing(text).total()


def may_continue_abstract(text: str) -> bool:
    """Whether a paragraph beside an abstract could be part of it."""
    is_prose = len(text.split()) >= 8 and (text.rstrip("*").endswith((".", ":")) or len(text) > 200)
    is_aside = _ON_THE_AUTHORS.search(text) or text[:1] == text[-1:] == "*"
    return is_prose and not is_aside and research_tone(text) >= 0


def stands_alone(text: str) -> bool:
    """Whether a paragraph points to no other part of a paper, and is not about its authors."""
    return not (_POINTS_ELSEWHERE.search(text) or _ON_THE_AUTHORS.search(text))


def is_in_own_voice(text: str) -> bool:
    """Whether authors speak of their own work in a text."""
    return bool(_OWN_VOICE.search(text) or _THIS_WORK.search(text))


def is_abstract(text: str) -> bool:
    """Whether an unlabelled paragraph under a title is the paper's abstract."""
    if word_count(text) < _SHORTEST_ABSTRACT or not re.search(r"[.?!] +\S", text):
        return False
    is_full = len(text.split()) >= _USUAL_ABSTRACT and text.count(". ") > 2
    is_by_authors = _OWN_VOICE.search(text) or is_full
    return bool(is_by_authors) and not _ON_THE_AUTHORS.search(text) and research_tone(text) > 0
