"""Where a text's clauses begin and end. Patterns are over the kinds of tokens.py."""

import re
from collections.abc import Iterator
from itertools import pairwise

from policy.sentences.tokens import JOINERS, Token

_SAYS_WHAT_HAPPENS = re.compile(r"[OXQqAdVLY!]|^R<[mN]$")
_GIVES_A_BUDGET = re.compile(
    r"(?>.*?[KS<])(?>.*?[mN]).*W|(?>.*?[mN]W).*K|(?>.*?K).*<[mN]|(?>.*?<[mN]).*K|wE"  # Or refuses: "بدون اشتراكات".
)


def clauses(found: list[Token], *, is_mandate: bool = False) -> Iterator[list[Token]]:
    """One for each outcome. Words with none stay with a neighbour, which they may qualify."""
    kinds = "".join(token.kind for token in found)
    openings = tuple("S<MR!XLQOY" + ("Kw" if is_mandate else ""))
    for sentence in re.finditer("[^;]+", kinds):
        pieces = list(re.compile(f"[^{JOINERS}]+").finditer(kinds, *sentence.span()))
        plain = [piece[0].replace("_", "") for piece in pieces]
        gaps = ["", *(kinds[before.end() : piece.start()] for before, piece in pairwise(pieces))]
        pauses = ["," in gap or "|" in gap for gap in gaps]
        heads: list[int] = []
        for at, piece in enumerate(plain):
            is_head = _SAYS_WHAT_HAPPENS.search(piece) or (is_mandate and _GIVES_A_BUDGET.match(piece))
            if is_head and not (heads and _goes_on(plain[heads[-1]], piece, pauses[at])):
                heads.append(at)
        cuts = [0]
        for head, following in pairwise(heads):
            ranks = {
                at: (plain[at][:1] != "x", pauses[at], plain[at].lstrip("i").startswith(openings), -at)
                for at in range(head + 1, following + 1)
            }
            cuts.append(max(ranks, key=ranks.__getitem__))
        for first, end in pairwise([*cuts, len(pieces)] if pieces else []):
            yield found[pieces[first].start() : pieces[end - 1].end()]


def qualifies_the_last(found: list[Token], *, start: int, end: int) -> bool:
    """Whether these words can only narrow the clause before them, which then does not stand without them."""
    words = "".join(token.kind for token in found if start <= token.start < end and token.kind != "_")
    before = "".join(token.kind for token in found if token.start < start)
    gap = before[len(before.rstrip(JOINERS)) :]
    if words.startswith("x"):
        return True
    if "S" in words:
        return False
    return "|" in gap or words.startswith(tuple("iY")) or not re.search("[;MmN#]", gap + words)


def _goes_on(head: str, piece: str, after_a_pause: bool) -> bool:
    """ "…, if a manager approves", and the end of "No refunds or payouts without approval"."""
    if re.fullmatch("x.*|iN?R[VO]", piece):
        return True
    if head == "!E" == piece and not after_a_pause:
        return True  # "لا اشتراكات ولا بطاقات هدايا" is one list.
    if head == "!S" and re.match("!S.", piece) and not after_a_pause:
        return True  # "لا استرداد ولا تحويل يوم الجمعة" does not forbid every refund.
    is_open_refusal = re.search("[!XL]", head) and not re.search("[wxQA]", head)
    ends_one = re.fullmatch("[^OXQqAdVLY!M]*[wx].*", piece)
    return bool(is_open_refusal and ends_one) and not (after_a_pause and re.search("[Sm]", piece))
