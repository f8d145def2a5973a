"""What would become of a run if it were sent now. It writes nothing."""

from dataclasses import dataclass

from approvals.catalogue.payouts import CreatePayout, PayoutArguments, review
from approvals.decisions.dry_runs import judge_unsaved
from approvals.models import Action
from approvals.pay_runs.repeats import last_like
from approvals.pay_runs.rows import Row
from merchants.models import Member
from merchants.money import Money
from merchants.wording import Message, render
from paypal_gateway.connections import active_connection
from policy.language import Decision


@dataclass(frozen=True, kw_only=True)
class Checked:
    rows: list[Row]
    arguments: PayoutArguments | None = None  # Only when every row is clean.
    earlier: Action | None = None
    decision: Decision | None = None
    reasons: tuple[Message, ...] = ()

    @property
    def total(self) -> Money | None:
        return self.arguments.total if self.arguments else None

    @property
    def bad_rows(self) -> list[Row]:
        return [row for row in self.rows if row.problems]

    @property
    def rows_to_notice(self) -> list[Row]:
        return [row for row in self.rows if row.warnings and not row.problems]

    @property
    def can_be_sent(self) -> bool:
        return self.decision in {Decision.ALLOW, Decision.NEEDS_APPROVAL}


def check(rows: list[Row], *, currency: str, member: Member) -> Checked:
    """Adds the tool's findings to the rows."""
    readable = [row for row in rows if not row.problems]
    if not readable:
        return Checked(rows=rows)
    arguments = CreatePayout().parse({"currency": currency, "items": [row.item for row in readable]})
    for position, (row, found) in enumerate(
        zip(readable, review(active_connection(), arguments), strict=True), start=1
    ):
        row.position = position
        row.payee = found.payee.name if found.payee else row.payee
        for finding in found.findings:
            (row.problems if finding.then is Decision.DENY else row.warnings).append(render(finding.message))
    earlier = last_like(arguments)
    if any(row.problems for row in rows):
        return Checked(rows=rows, earlier=earlier)
    judgement = judge_unsaved(member=member, tool_name=CreatePayout.name, arguments=arguments.stored())
    reasons = tuple(one["message"] for one in judgement.reasons if one["decision"] == judgement.decision)
    return Checked(rows=rows, arguments=arguments, earlier=earlier, decision=judgement.decision, reasons=reasons)
