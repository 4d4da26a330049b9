"""Seeded random notation, well-formed and not."""

MODIFIERS = [
    *("kh1", "kl2", "k2", "d1", "dh1", "k>1", "p1", "r1", "r2", "r>2", "ro1", "ro<3", "mi2", "ma2", "mi5"),
    *("!", "!!", "!p", "!o", "!2", "!!1", "!p2", "!o>1", "e3"),
    *("ir1", "irg3", "rg2", "r", "ro", "km1", "km2", "x>2", "xo", "xo2", "sd", "i1", "i>2"),
]
TALLIES = ["t2", "t3f1", "t1f<=2", "tl2", "cs>=2", "cs2df1", "cf1", "t2ds3", "tl2ds1f3", "t2ds"]
PIECES = [
    *MODIFIERS,
    *TALLIES,
    *"0123456789dDfF%+-*/()[]{},;#!@x<>= .`_\n−×６ｄé火≥\x01²٣İ",
    *("d6", "1d20", "2d2", "4dF", "999", "5000", "1000000", "9" * 15, "//", " vs ", " dc", " adv", "dis", " dex"),
    *("min(", "max(", "abs(", "ceil(", "floor(", "round(", "@a", "@{a b}", "[fire]", ">=", " !", "3x"),
    *(
        "+2 t3",
        " f1t2",
        "}>2f1",
        "[[",
        "]]",
        "(Attack) ",
        "1.5",
        ".25",
        "d00",
        "d66",
        "dF.2",
        "{2d6+2d8}",
        "s",
        " c ",
        " cpr",
        " + 5",
        "&",
        "p s ",
    ),
]


def term(rng, counts=("", "1", "2", "3"), sides=("2", "3", "4", "F"), most_modifiers=3):
    text = f"{rng.choice(counts)}d{rng.choice(sides)}"
    text += "".join(rng.choices(MODIFIERS, k=rng.randint(0, most_modifiers)))
    return text + (rng.choice(TALLIES) if rng.random() < 0.2 else "")


def expression(rng, leaf, depth=2):
    if not depth or rng.random() < 0.25:
        return leaf(rng) if rng.random() < 0.75 else str(rng.randint(0, 5))
    shape = rng.choice(
        [
            *("{0}+{1}", "{0}-{1}", "{0}*{1}", "-({0})", "({0})/2", "({0})//({1})", "abs({0})", "floor({0})"),
            *("min({0},{1})", "max({0},{1},{2})", "ceil({0}/2+{1}/3)", "round(({0})/4)", "({0})[tag]"),
            *("{{{0},{1}}}kh1", "{{{0},{1},{2}}}dl1", "{{{0},{1},{2}}}dl1dh1", "{{{0},{0},{1}}}kl2", "{{{0},{1}}}"),
            *("(1d3-1)d2", "1d(1d3)", "(1d2)d(1d2+1)kh1"),
            *("({0})%3", "({0})%({1})", "({0})*1.5", "0.5*({0})", "({0})/2.5", "round(({0})*.75)", "ceil({0}/2%2)"),
            *("[[{0}]]", "{{{0}}}k1", "{{2d2+1d3+1}}d1", "{{1d2r+{0}}}kl1", "{{{0},{1}}}sd"),
        ]
    )
    return shape.format(*(expression(rng, leaf, depth - 1) for _ in range(3)))


def noise(rng):
    """Pieces of notation in any order, or a good expression with a few put into it."""
    if rng.random() < 0.4:
        return "".join(rng.choices(PIECES, k=rng.randint(1, 10)))
    text = expression(rng, term)
    for _ in range(rng.randint(0, 2)):
        at = rng.choice([rng.randint(0, len(text)), len(text)])
        text = text[:at] + rng.choice(PIECES) + text[at + rng.randint(0, 1) :]
    return text
