"""Forms whose every word is known, but which would compile to something other than they say."""

import re

from policy.sentences.tokens import Token

_MISLEADING = re.compile(
    r"""
    ST_*R           # "Payouts to staff" names who is paid, and a rule's role is who asks.
    | i_*R_*O_*$    # "…if the manager is ok with it" is no allowance for managers.
    | [QA][^x]*R[^x]*[,&][^x&]+R$  # "…need a manager, on Sundays the owner" is two clauses.
    | K_*[^KE_].*E | E_*[^KE_].*K  # "No software or gift cards" lists cases. "Software subscriptions" is one.
    """,
    re.VERBOSE,
)


def is_doubtful(found: list[Token]) -> bool:
    kinds = "".join(token.kind for token in found)
    subjects = [token.value for token in found if token.kind == "S"]
    # "Repeat refunds and refunds over $20…" lists cases, and one clause holds one.
    lists_cases = len(set(subjects)) < len(subjects) and bool(re.search("S[^x]*[,&/][^xc]*S", kinds))
    # "Pay staff", "التحويل للموظفين"
    names_the_paid = "Y" not in kinds and any(found[at.start()].value == "payouts" for at in re.finditer("SR", kinds))
    return lists_cases or names_the_paid or bool(_MISLEADING.search(kinds))
