"""A notification as a mail. It is written when it is sent, in its reader's language."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone, translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from approvals import phrases, states
from approvals.alerts.news import action_at, endings_of
from approvals.alerts.waiting import CALLS_TO_ACT, who_can_act
from approvals.models import Action, Provenance, Signoff
from approvals.states import State
from audit import chain
from merchants.mail import send_mail
from merchants.models import Notification, Shop
from merchants.text import isolate, without_marks
from merchants.wording import render, show_time
from policy.language import Decision

GIVE_UP_AFTER = timedelta(days=1)
_LONGEST_QUOTE = 500


def mail_news(shop: Shop, subject: str) -> None:
    unsent = Notification.objects.filter(
        pk=subject, mailed_at=None, is_moot=False, member__is_active=True, created_at__gt=timezone.now() - GIVE_UP_AFTER
    )
    news = unsent.select_related("member__user", "member__shop").first()
    if news is None or not settings.SENDS_MAIL:
        return
    action = action_at(news.path)
    is_a_call = news.message["phrase"] in {one.key for one in CALLS_TO_ACT}
    if is_a_call and (action is None or news.member not in who_can_act(action)):
        return
    with translation.override(news.member.language):
        sentence = render(news.message)
        about = [] if action is None else _request(action) if is_a_call else _outcome(action, news)
        invitation = [_("Open it to decide. The link itself approves nothing.")] if is_a_call else []
        was_taken = send_mail(
            to=news.member.user.email,
            subject=f"{without_marks(shop.name)}: {sentence}",
            paragraphs=[[sentence], *about, [*invitation, f"{settings.PUBLIC_URL}{news.path}"]],
        )
    if was_taken:
        with chain.locked(shop.pk):
            unsent.update(mailed_at=timezone.now())


def asked_by(name: str) -> str:
    return _("Asked by {name}.").format(name=name)


def _request(action: Action) -> list[list[str]]:
    asking = [asked_by(_quoted(action.requester.name))]
    # What an agent or a customer wrote could pass for the shop's own words in a mail, so it stays on the page.
    is_their_own = not action.requester.is_agent and action.provenance == Provenance.OWN_WORDS
    if is_their_own and (reason := action.arguments.get("reason")):
        asking.append(_reason(reason))
    why = _reasons(action, Decision.NEEDS_APPROVAL) if action.state == State.PENDING_APPROVAL else []
    why = [*why, *_notice(action), *(f"- {render(warning)}" for warning in action.warnings)]
    expiry = _("It expires {time}.").format(time=show_time(action.expires_at))
    return [asking, [_("Why it waits:"), *why] if why else [], [expiry]]


def _outcome(action: Action, news: Notification) -> list[list[str]]:
    if action.state in states.WAITING:
        return [_discussion(action, news)]
    lines = [] if news.member == action.requester else [asked_by(_quoted(action.requester.name))]
    if ending := endings_of([news]).get(news.pk):
        who = _("Rejected by {name}.") if ending.kind == Signoff.Kind.REJECTED else _("Cancelled by {name}.")
        lines += [who.format(name=_quoted(ending.member.name)), *([_reason(ending.note)] if ending.note else [])]
    denial = _reasons(action, Decision.DENY) if action.state == State.DENIED else []
    return [lines, [*denial, *_notice(action)]]


def _discussion(action: Action, news: Notification) -> list[str]:
    """The words of the question, answer or offer that the news is about. An agent's stay on the page."""
    told = news.message["phrase"]
    if told == phrases.HAS_A_QUESTION.key and (asked := action.questions.filter(at__lte=news.created_at).last()):
        return [_("%(name)s asks") % {"name": _quoted(asked.asker.name)} + f": {_quoted(asked.text)}"]
    answered = action.questions.filter(answered_at__lte=news.created_at)
    if told == phrases.HAS_AN_ANSWER.key and not action.requester.is_agent and (asked := answered.last()):
        return [_("%(name)s answers") % {"name": _quoted(action.requester.name)} + f": {_quoted(asked.answer)}"]
    if told == phrases.HAS_AN_OFFER.key and (offer := action.offers.filter(at__lte=news.created_at).last()):
        return [_reason(offer.note)] if offer.note else []
    return []


def _reasons(action: Action, decision: Decision) -> list[str]:
    return [f"- {render(one['message'])}" for one in action.reasons if one["decision"] == decision]


def _notice(action: Action) -> list[str]:
    return [f"- {render(action.notice['message'])}"] if action.notice else []


def _reason(text: str) -> str:
    return _("Their reason: “{reason}”").format(reason=_quoted(text))


def _quoted(text: str) -> str:
    plain = Truncator(without_marks(text)).chars(_LONGEST_QUOTE)
    return plain if plain.isascii() and not translation.get_language_bidi() else isolate(plain)
