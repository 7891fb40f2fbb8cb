"""The signs of mathematics, each with its LaTeX command and the part that it plays.

These are the only commands without arguments that we ever write. All of them work in KaTeX, and in
pdflatex with amsmath and amssymb.
"""


def _table(pairs: str) -> dict[str, str]:
    """Read entries such as "αalpha". A sign with no name after it is typed as it is."""
    return {entry[0]: f"\\{entry[1:]}" if entry[1:] else entry for entry in pairs.split()}


GREEK = _table(
    """αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa
    ϰvarkappa λlambda μmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi
    φvarphi χchi ψpsi ωomega ϝdigamma ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi
    ΨPsi ΩOmega"""
)
ORDINARY = _table(
    """ℓell ℏhbar ıimath ȷjmath ℘wp ℜRe ℑIm ℵaleph ℶbeth ℷgimel ∂partial ∇nabla ∞infty ∅emptyset
    ∀forall ∃exists ∄nexists ¬neg ⊤top ′prime ∠angle ∡measuredangle △triangle ▽triangledown □square
    ■blacksquare ◊lozenge ♢diamondsuit ♡heartsuit ♣clubsuit ♠spadesuit ♭flat ♮natural ♯sharp
    ★bigstar ▶blacktriangleright ◀blacktriangleleft
    ▲blacktriangle ▼blacktriangledown ∁complement ðeth ℧mho ✓checkmark …ldots ⋯cdots ⋮vdots ⋱ddots
    \\backslash ## $$ %% && __ / ! ? @ . | ‖| †dagger ‡ddagger §S"""
)
BINARY = _table(
    """+ − ±pm ∓mp ×times ÷div ·cdot ∗ast ⋆star ∘circ •bullet ∩cap ∪cup ⊎uplus ⊓sqcap ⊔sqcup ∧wedge
    ∨vee ∖setminus ≀wr ⋄diamond ◁triangleleft ▷triangleright ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot
    ◯bigcirc ⨿amalg ⊞boxplus ⊟boxminus ⊠boxtimes ⊡boxdot ⊛circledast ⊚circledcirc ⋉ltimes ⋊rtimes
    ⊺intercal ∔dotplus ⊻veebar ⊼barwedge"""
) | {"−": "-"}
RELATIONS = _table(
    """= < > : ≤leq ≥geq ≠neq ≡equiv ∼sim ≃simeq ≈approx ≅cong ≍asymp ≐doteq ∝propto ≪ll ≫gg ⋘lll
    ⋙ggg ≺prec ≻succ ⪯preceq ⪰succeq ≼preccurlyeq ≽succcurlyeq ⊂subset ⊃supset ⊆subseteq ⊇supseteq
    ⊊subsetneq ⊋supsetneq ⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq ⋐Subset ∈in ∋ni ∉notin ⊢vdash
    ⊣dashv ⊨models ⊩Vdash ⊥perp ∣mid ∤nmid ∥parallel ∦nparallel ⌣smile ⌢frown ⋈bowtie ⋔pitchfork
    ⩽leqslant ⩾geqslant ≦leqq ≧geqq ≲lesssim ≳gtrsim ⪅lessapprox ⪆gtrapprox ≶lessgtr ≷gtrless
    ≊approxeq ≂eqsim ∽backsim ≜triangleq ≗circeq ≑doteqdot ≒fallingdotseq ≓risingdotseq ≮nless ≯ngtr
    ≰nleq ≱ngeq ≁nsim ≇ncong ⊈nsubseteq ⊉nsupseteq ⊀nprec ⊁nsucc ⊬nvdash ⊲vartriangleleft
    ⊳vartriangleright ⊴trianglelefteq ⊵trianglerighteq ∴therefore ∵because →to ←leftarrow
    ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⟶longrightarrow ⟵longleftarrow
    ⟷longleftrightarrow ⟹Longrightarrow ⟸Longleftarrow ⟺Longleftrightarrow ↦mapsto ⟼longmapsto
    ↪hookrightarrow ↩hookleftarrow ↑uparrow ↓downarrow ↕updownarrow ⇑Uparrow ⇓Downarrow ⇕Updownarrow
    ↗nearrow ↘searrow ↖nwarrow ↙swarrow ⇀rightharpoonup ⇁rightharpoondown ↼leftharpoonup
    ↽leftharpoondown ⇌rightleftharpoons ⇋leftrightharpoons ⇄rightleftarrows ⇆leftrightarrows
    ⇉rightrightarrows ↠twoheadrightarrow ↣rightarrowtail ⇝rightsquigarrow ↛nrightarrow ⇏nRightarrow
    ↾upharpoonright ⊸multimap"""
)
OPENERS = _table("( [ {{ ⟨langle ⌊lfloor ⌈lceil")
CLOSERS = _table(") ] }} ⟩rangle ⌋rfloor ⌉rceil")
BARS = ("|", "‖")
INTEGRALS = _table("∫int ∬iint ∭iiint ∮oint")
BIG_OPERATORS = INTEGRALS | _table(
    """∑sum ∏prod ∐coprod ⋃bigcup ⋂bigcap ⨆bigsqcup ⨄biguplus ⋁bigvee ⋀bigwedge ⨁bigoplus
    ⨂bigotimes ⨀bigodot"""
)
# For each sign, the way to type it.
TYPED = GREEK | ORDINARY | BINARY | RELATIONS | OPENERS | CLOSERS | BIG_OPERATORS | _table(", ;")
SIGNS = {typed: sign for sign, typed in TYPED.items()}

# Functions whose subscript stands below them in a display, and all that LaTeX has a command for.
LIMIT_FUNCTIONS = {"det", "gcd", "inf", "lim", "liminf", "limsup", "max", "min", "Pr", "sup"}
FUNCTIONS = LIMIT_FUNCTIONS | {
    "arccos", "arcsin", "arctan", "arg", "cos", "cosh", "cot", "coth", "csc", "deg", "dim", "exp",
    "hom", "ker", "lg", "ln", "log", "sec", "sin", "sinh", "tan", "tanh",
}  # fmt: skip
# The brackets that each kind of table has round it.
TABLE_BRACKETS = {
    "aligned": ("", ""), "substack": ("", ""), "matrix": ("", ""), "array": ("", ""),
    "pmatrix": ("(", ")"), "bmatrix": ("[", "]"), "Bmatrix": ("{", "}"), "vmatrix": ("|", "|"),
    "Vmatrix": ("‖", "‖"), "cases": ("{", ""),
}  # fmt: skip
