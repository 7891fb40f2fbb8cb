"""Words that say little of what a paper is about. Topics and reasons are not named by them."""

from paperreader.text.folding import words
from paperreader.text.terms import terms

NO_SUBJECT = frozenset(
    words(
        "a an the of in on for to and or with by from at as is are be been we our this that these "
        "those it its they their which can not no via such than has have both while also into "
        "towards toward using through beyond without under over across between when what how why "
        "do does you your all more less new novel one s propose show present introduce however "
        "based approach approaches method methods results rethinking improving enhancing existing "
        "paper work but often only each where further first two "
        # What is left of "don't" and the like, and the small words of a proof.
        "don doesn didn isn aren wasn won t ll ve let lets if then so any some there thus us me my "
        "was were will would should could may might must just even very here now who up out about"
    )
)
# These words are fine within a phrase, but too vague to be a name by themselves.
VAGUE = frozenset(
    terms(
        "model learning large language data neural network deep task framework training efficient "
        "multi self analysis system performance problem general high low time real aware guided "
        "driven unified scale fine level use machine generation understanding llm"
    )
)
