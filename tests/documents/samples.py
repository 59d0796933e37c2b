"""A document with every kind of block, and one full of text that must stay text."""

from fractions import Fraction as F

from autograder.documents.content import (
    Axis,
    Band,
    Bars,
    Board,
    Code,
    Diagram,
    Document,
    Edge,
    Grid,
    Heading,
    Items,
    Line,
    Math,
    Node,
    Panel,
    Plot,
    SideBySide,
    Space,
    Square,
    Tabular,
    code,
    literal,
    number,
    tex_name,
)

RACING = Diagram(
    [Node("cool", shaded=True), Node("warm"), Node("overheated", terminal=True)],
    [
        Edge("cool", "cool", "slow: 1, $+1$"),
        Edge("cool", "cool", r"fast: $\frac{1}{2}$, $+2$"),
        Edge("cool", "warm", r"fast: $\frac{1}{2}$, $+2$"),
        Edge("warm", "cool", "slow: 0.5, $+1$"),
        Edge("warm", "warm", "slow: 0.5, $+1$"),
        Edge("warm", "overheated", "fast: 1, $-10$"),
    ],
    "The racing car",
)
NET = Diagram(
    [Node(name) for name in "ABCD"], [Edge(*pair) for pair in ("AB", "AC", "BD", "CD")], "A Bayes net"
)
DENSE = Diagram([Node(name) for name in "01234"], [Edge(a, b, f"go {a}{b}") for a in "01234" for b in "024"])
GRID = Grid(
    [
        [
            Square(value="$0.81$", arrows=["right"]),
            Square("A", "$0.87$", ["right", "up"]),
            Square(value="$+1$", terminal=True),
        ],
        [Square("S", arrows=["up"], shaded=True), Square(wall=True), Square(arrows=["left", "up"])],
    ],
    "A grid",
    ["1", "2", "3"],
    ["2", "1"],
    [((0, 2), (1, 2))],
)
BOARD = Board(["o...#B.P_", ".##.#.##R", ".#.....#."], "$s'$")
AXES = Plot(Axis(r"discount $\gamma$", 0, 1), Axis("$P$", -4, 0))
REGION = AXES._replace(
    curve=[(k / 20, -5 * (k / 20) ** 2) for k in range(21)],
    shade="above",
    points=[((0.632, -2), r"$(\sqrt{0.4}, -2)$")],
    region_label="keep biting",
)
THRESHOLD = Plot(
    Axis(r"$\gamma$", 0, 1, [(0, "$0$"), (0.5, r"$\frac{1}{2}$"), (0.52, "$0.52$"), (1, "$1$")]),
    Axis("$Q$", 0, 4),
    points=[((0.5, 1), "tie")],
    lines=[Line([(0, 0), (1, 2)], "sail"), Line([(0, 1), (1, 1)], "wait"), Line([(0, -1), (1, 6)], "dive")],
    bands=[Band(0.5, 1, "sail is best")],
)
BLANK_GRID = Grid([[Square("A", None), Square(wall=True), Square("G", "$0$", terminal=True)]])
BARS = Bars([(f"${k}$", F(k, 15)) for k in range(6)], "rank", "probability", "Rising")

EVERYTHING = Document(
    "Every block",
    [
        Heading("Planning", 1, "10 points"),
        r"Some **bold $V^*$ words**, *italics*, `code(x)` and "
        r"$\pi(s) = \arg\max_a Q^*(s, a)$, $|x - 1| \le \epsilon$.",
        Math(r"V_{k+1}(s) = \max_a \sum_{s'} T(s, a, s') \left[ R(s, a, s') + \gamma V_k(s') \right]"),
        Math(
            r"V(\text{cool}) &= \frac{1}{2} (2 + 0.9 \cdot (-3)) "
            r"\\ &= -\tfrac{7}{20} \approx -0.35, \quad 7 \bmod 6"
        ),
        Math(
            r"P(r) = \begin{cases} \frac{1}{n} & \text{if } r = 1 "
            r"\\ \binom{n}{2} \sqrt{2} & \text{otherwise} \end{cases}"
        ),
        r"$\hat{T}(s' \mid s, a)$, $\mathbb{E}[X]$, $\{1, 2, \dots\}$, $e^{-x}$, "
        r"$1/2$, $\operatorname{argmax}_a f(a)$, $10{,}000$",
        Heading("Tables", 2),
        Items(["one $x^2$", "two"], numbered=True),
        Code("def f(x):\n    return x  # the same", "python"),
        Panel("Answer", [Tabular(["$s$", "A", "B"], [["$V_1$", number(F(1, 3)), None]], "Values")], "answer"),
        Panel("Note", ["A note."], "note"),
        Space(2),
        Heading("Figures", 3, "1 point"),
        RACING,
        SideBySide([NET, GRID]),
        DENSE,
        SideBySide([BOARD, BARS, BARS._replace(bars=[(text, None) for text, _ in BARS.bars])]),
        REGION,
        AXES,
        THRESHOLD,
        SideBySide([BLANK_GRID, BARS._replace(top=F(1, 2))]),
    ],
    "A sample",
)

HOSTILE = (
    r"\input{/etc/hostname} #read(\"x\") $x$ **b** `c` <script>alert(1)</script> [a](b) a|b _u_ 5% ~ ^^5c"
    ' "quoted" \\end{listing} // /* @ref é γ 中 \x1b[31m ```\n# next'
)


def holding(words):
    """A document with the words in every place that can hold a user's."""
    text = literal(words)
    blocks = [
        Heading(text, 1, text),
        text,
        code(words),
        f"$V({tex_name(words)})$",
        Math(f"V({tex_name(words)}) = 1"),
        Items([text]),
        Code(words),
        Tabular([text], [[text], [code(words)], [f"${tex_name(words)}$"]], text),
        Panel(text, [text]),
        Diagram([Node(words), Node("other node")], [Edge(words, "other node", text)], text),
        Grid([[Square(text, text)]], text),
    ]
    return Document(text, blocks, text)
