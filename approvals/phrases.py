"""What is said of any action. A tool's own phrases stand beside it in the catalogue."""

from django.utils.dates import WEEKDAYS as WEEKDAY_NAMES
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from merchants.wording import phrase
from policy.vocabulary import WEEKDAYS

UNREADABLE = phrase("unreadable", _("A request whose stored terms cannot be read"))

# Fixed checks.
UNTRACED = phrase(
    "check.provenance",
    _("Some of these terms are not in your own words. Type the amount and the id yourself, and ask again."),
)
FROZEN = phrase("check.frozen", _("The shop is frozen, so no money may leave. An owner can lift the freeze."))
REQUESTER_GONE = phrase(
    "check.requester", _("The person who asked may no longer do this. A current member can ask again.")
)
CONNECTION_CHANGED = phrase(
    "check.connection", _("The shop's PayPal connection changed after this was asked. Ask again.")
)
TOOL_OFF = phrase("check.tool_off", _("This shop has switched this tool off. An owner can switch it on in the policy."))
TERMS_CHANGED = phrase("check.terms", _("The stored record of this request was altered. Tell an owner, and ask again."))
POLICY_ERROR = phrase(
    "check.policy_error", _("The policy could not be applied, so this is denied. An owner should check the policy.")
)

# Rules and limits.
RULE_ALLOWS = phrase("rule.allow", _("The rule {rule} allows this."))
RULE_ASKS = phrase("rule.needs_approval", _("The rule {rule} asks for approval."))
RULE_ASKS_BECAUSE = phrase("rule.needs_approval_because", _("The rule {rule} asks for approval, because {because}."))
RULE_DENIES = phrase("rule.deny", _("The rule {rule} forbids this. Only an owner can change that rule."))
RULE_DENIES_BECAUSE = phrase(
    "rule.deny_because", _("The rule {rule} forbids this, because {because}. Only an owner can change that rule.")
)
NO_RULE = phrase("rule.none", _("No rule of the policy allows this. An owner can add one."))
IS_OVER = phrase("condition.over", _("{fact} is over {bound}"))
IS_UP_TO = phrase("condition.up_to", _("{fact} is at most {bound}"))
IS_AT_LEAST = phrase("condition.at_least", _("{fact} is at least {bound}"))
IS_UNDER = phrase("condition.under", _("{fact} is under {bound}"))
ASKED_AT = phrase("condition.hours", _("it was asked at {time}"))
ASKED_ON = phrase("condition.weekday", _("it was asked on {day}"))
ASKED_BY_THEM = phrase("condition.requester", _("it names the person who asked"))
ASKED_BY = {
    "clerk": phrase("condition.by_clerk", _("a clerk asked")),
    "manager": phrase("condition.by_manager", _("a manager asked")),
    "owner": phrase("condition.by_owner", _("an owner asked")),
    "person": phrase("condition.by_person", _("a person asked")),
    "agent": phrase("condition.by_agent", _("an agent asked")),
}
DAYS = {name: phrase(f"weekday.{name}", WEEKDAY_NAMES[number]) for number, name in enumerate(WEEKDAYS)}
LENGTHS = {
    24 * 3600: phrase("length.days", lambda count: ngettext("{count} d", "{count} d", count)),
    3600: phrase("length.hours", lambda count: ngettext("{count} h", "{count} h", count)),
    60: phrase("length.minutes", lambda count: ngettext("{count} min", "{count} min", count)),
}
IS = phrase("condition.is", _("{fact} is {value}"))
UNLISTED_CURRENCY = phrase(
    "rule.unlisted_currency",
    _("The policy has no amounts in {currency}, so this is for an owner to decide. An owner can add that currency."),
)
LIMIT_FREES = phrase(
    "limit.frees",
    _("This would pass the limit {limit} of {allowed}, of which {used} is used. There is room again on {at}."),
)
LIMIT_TOO_SMALL = phrase(
    "limit.too_small", _("This alone passes the limit {limit} of {allowed}. Only an owner can change that limit.")
)

# The anomaly signal. Its amounts are by effect.
UNUSUAL_AMOUNT = {
    "refund": phrase("unusual.refund", _("This is {times} times your usual refund, which is {usual}.")),
    "payout": phrase("unusual.payout", _("This is {times} times your usual payout, which is {usual}.")),
    "": phrase("unusual.amount", _("This is {times} times your usual amount, which is {usual}.")),
}
UNUSUAL_PACE = phrase(
    "unusual.pace", _("This makes {count} such requests within an hour. Your busiest hour so far had {busiest}.")
)
UNUSUAL_HOUR = phrase("unusual.hour", _("This was asked at {time}, far from your usual hours."))

# The executor's notices.
NO_GRANT = phrase(
    "notice.no_grant", _("Nothing was sent: these terms have no valid grant. Tell an owner, and ask again.")
)
GRANT_LAPSED = phrase(
    "notice.grant_lapsed", _("It could not be sent within an hour, so a manager has to release it again.")
)
AGENT_PAUSED = phrase("notice.agent_paused", _("The agent that asked is paused. An owner can resume it."))
APPROVER_GONE = phrase("notice.approver_gone", _("A person who approved this may no longer approve."))
NEWS_AT_PAYPAL = phrase("notice.news", _("Something that this request rests on has changed, so it is decided again."))
NEWS_SINCE_SENDING = phrase(
    "notice.news_since_sending",
    _("Something has changed since it was sent, such as a refund, a dispute or a payee. It is not resent by itself."),
)
REFUNDED_ELSEWHERE = phrase(
    "notice.refunded_elsewhere", _("The same amount has since been refunded outside Tillguard, as {refund_id}.")
)
WORKER_STOPPED = phrase("notice.worker_stopped", _("The worker stopped before it had recorded PayPal's answer."))
NOT_RESENT = phrase("notice.not_resent", _("{cause} The policy lets only a person have it sent again."))
TOO_LATE_TO_REPLAY = phrase(
    "notice.too_late", _("PayPal may no longer recognise a repeat of this request, so it is not sent again by itself.")
)
NO_KEY = phrase(
    "notice.no_key", _("PayPal cannot recognise a repeat of this request, so it is not sent again by itself.")
)
REPLAY_REFUSED = phrase(
    "notice.replay_refused", _("PayPal refused a repeat, which does not show what became of the first request. {cause}")
)
REQUEST_CHANGED = phrase("notice.request_changed", _("The stored request was altered, so it is not sent again."))
MISMATCH = phrase("notice.mismatch", _("PayPal's record shows {found}, which is not what was asked for."))
ENDED_AS = phrase("notice.ended_as", _("PayPal shows it as {status}, so the money stays with whoever had it before."))

# Questions, offers, delegations and the freeze.
HAS_A_QUESTION = phrase("news.question", _("An approver has a question for you: {action}"))
HAS_AN_ANSWER = phrase("news.answer", _("Your question has an answer: {action}"))
HAS_AN_OFFER = phrase("news.offer", _("An approver offers {amount} instead: {action}"))
REPLACED = phrase("notice.replaced", _("It was replaced by a request for {amount}."))

DELEGATED = phrase("news.delegated", _("You may decide on requests for a colleague until {until}."))
DELEGATED_IN_THE_SHOP = phrase("news.delegation", _("An approver has named a delegate until {until}."))
DELEGATION_ENDED = phrase("news.delegation_ended", _("Your delegation has been ended."))

SHOP_FROZEN = phrase("news.frozen", _("The shop has been frozen. No money leaves until an owner lifts the freeze."))
FREEZE_LIFTED = phrase(
    "news.freeze_lifted", _("The freeze has been lifted. What it stopped waits for a manager to release it.")
)
HELD_BY_A_FREEZE = phrase("notice.frozen", _("A freeze stopped this before it was sent. It keeps its approvals."))
# It may have been sent once already. A notice stays on its card after the freeze is lifted.
SEND_MET_A_FREEZE = phrase(
    "notice.send_frozen", _("A freeze of the shop held this back. Lifting the freeze does not send it by itself.")
)

# Notifications.
NEEDS_APPROVAL = phrase("news.needs_approval", _("Waiting for your approval: {action}"))
NEEDS_RELEASE = phrase("news.needs_release", _("Waiting to be released: {action}"))
NEEDS_A_PERSON = phrase("news.needs_a_person", _("The outcome is not known, and a person has to look: {action}"))
WAS_REJECTED = phrase("news.rejected", _("Rejected: {action}"))
WAS_DENIED = phrase("news.denied", _("Denied: {action}"))
HAS_EXPIRED = phrase("news.expired", _("Expired: {action}"))
HAS_FAILED = phrase("news.failed", _("Failed: {action}"))
PARTLY_DONE = phrase("news.partly_done", _("Part of it did not go through: {action}"))
WAS_REVERSED = phrase("news.reversed", _("Reversed at PayPal: {action}"))
WAS_CORRECTED = phrase("news.corrected", _("PayPal's record overruled what was settled by hand: {action}"))
WAS_STOPPED = phrase("news.stopped", _("Stopped, because its stored record was altered: {action}"))
WAS_DONE_ELSEWHERE = phrase("news.done_elsewhere", _("Done outside Tillguard: {action}"))
NOT_COLLECTED = phrase(
    "news.not_collected", _("The buyer approved order {order_id}, but its maker has left. Someone has to collect it.")
)
OUTSIDE_REFUND = phrase("news.outside_refund", _("{amount} of payment {capture_id} was refunded outside Tillguard."))
