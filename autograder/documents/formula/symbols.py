"""The LaTeX commands that stand for one sign."""


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return {"\\" + name: sign for name, sign in zip(words[::2], words[1::2])}


ORDINARY = _table("""
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ
    nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ
    Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ infty ∞ emptyset ∅ varnothing ∅ forall ∀ exists ∃
    partial ∂ nabla ∇ neg ¬ lnot ¬ dots … ldots … cdots ⋯ vdots ⋮ top ⊤ bot ⊥ prime ′ square □ checkmark ✓
    vert | Vert ‖ | ‖ % % # # & & _ _ $ $
""")
BINARY = _table("""
    cdot ⋅ times × div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ∘ cup ∪ cap ∩ setminus ∖ land ∧ wedge ∧ lor ∨ vee ∨
""") | {"+": "+", "-": "−", "*": "∗"}
RELATIONS = _table("""
    le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ ll ≪ gg ≫ approx ≈ equiv ≡ sim ∼ propto ∝ in ∈ notin ∉ subset ⊂
    subseteq ⊆ supset ⊃ supseteq ⊇ mid ∣ perp ⟂ to → rightarrow → gets ← leftarrow ← uparrow ↑ downarrow ↓
    leftrightarrow ↔ mapsto ↦ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ implies ⟹ iff ⟺ longrightarrow ⟶
    Longrightarrow ⟹ Longleftrightarrow ⟺
""") | {sign: sign for sign in "=<>:"}
OPENING = _table("{ { lbrace { lfloor ⌊ lceil ⌈ langle ⟨ lvert | lVert ‖") | {"(": "(", "[": "["}
CLOSING = _table("} } rbrace } rfloor ⌋ rceil ⌉ rangle ⟩ rvert | rVert ‖") | {")": ")", "]": "]"}
LARGE = _table("sum ∑ prod ∏ int ∫ bigcup ⋃ bigcap ⋂")
WORDS_WITH_LIMITS = ("lim", "max", "min", "argmax", "argmin", "sup", "inf", "Pr")
WORDS = {"\\" + word: word for word in (*WORDS_WITH_LIMITS, "arg", "ln", "log", "exp", "sin", "cos")}
SPACES = {  # Widths in em.
    "\\!": "-0.17", "\\,": "0.17", "\\:": "0.22", "\\;": "0.28", "\\ ": "0.33", "~": "0.33",
    "\\quad": "1", "\\qquad": "2",
}  # fmt: skip

SIGNS = {
    token: (kind, sign)
    for kind, table in {
        "ordinary": ORDINARY,
        "binary": BINARY | {"\\bmod": "mod"},
        "relation": RELATIONS,
        "opening": OPENING,
        "closing": CLOSING,
        "large": LARGE,
        "word": WORDS,
        "space": SPACES,
        "punctuation": {",": ",", ";": ";", "\\colon": ":"},
    }.items()
    for token, sign in table.items()
}
