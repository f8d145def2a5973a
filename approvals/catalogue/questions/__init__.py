"""Questions about the shop's money. Code computes every figure."""

from approvals.catalogue.questions.balance import GetBalance
from approvals.catalogue.questions.totals import GetTotals

TOOLS = (GetTotals(), GetBalance())
