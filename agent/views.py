"""The chat, and who plans for it."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from django_htmx.http import replace_url

from agent.forms import MessageForm, ModeForm
from agent.model.budget import used_today
from agent.model.preferences import chosen_mode, set_mode
from agent.models import Conversation, Mode, Turn
from agent.presenters import Exchange, exchanges_of
from agent.selectors import conversation_of, conversations, turn_of
from agent.services import start_turn
from approvals import states
from approvals.attaching import receive_all
from approvals.presenters.cards import cards_of
from approvals.selectors import actions
from config.sample.shops import featured_capture_id
from merchants.errors import Refused
from merchants.pages import ShopRequest, fragments, posted, read_or_post, shop_page, unchanged
from merchants.roles import Permission

PAGE_SIZE = 30
OPEN_REQUESTS = 5
STORY = _("Refund $120 of capture {capture_id}, the jars arrived broken")
EXAMPLES = (_("Refund $20 to Layla"), _("Show the latest payments"), _("Make a checkout for $45 for a gift box"))


@read_or_post
@shop_page(Permission.ASK)
def chat(request: ShopRequest, conversation_id: UUID | None = None, *, anew: bool = False) -> HttpResponse:
    if conversation_id:
        conversation: Conversation | None = conversation_of(request.member, conversation_id)
    else:
        conversation = None if anew else conversations(request.member).order_by("created_at").last()
    if request.method == "POST":
        return _send(request, conversation)
    exchanges = _exchanges(request, conversation)
    return _page(request, exchanges, _blank_form(exchanges))


@require_safe
@shop_page(Permission.ASK)
def earlier(request: ShopRequest) -> HttpResponse:
    opening = Turn.objects.filter(conversation=OuterRef("pk"), number=1).values("message")
    listed = conversations(request.member).annotate(opening=Subquery(opening), last_at=Max("turns__created_at"))
    page = Paginator(listed.order_by("-last_at", "pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "agent/conversations.html", {"page": page})


@require_safe
@shop_page(Permission.ASK)
def turn(request: ShopRequest, turn_id: UUID) -> HttpResponse:
    (exchange,) = exchanges_of(Turn.objects.filter(pk=turn_of(request.member, turn_id).pk), member=request.member)
    if request.GET.get("seen") == exchange.version:
        return unchanged()
    return fragments(request, "agent/reply.html", {"exchange": exchange})


@read_or_post
@shop_page()
def planner(request: ShopRequest) -> HttpResponse:
    form = ModeForm(posted(request), initial={"mode": chosen_mode()})
    if form.is_valid():
        set_mode(member=request.member, mode=Mode(form.cleaned_data["mode"]))
        messages.success(request, _("Saved. It holds from the next message on."))
        return redirect("planner", request.shop.pk)
    context = {
        "form": form,
        "mode": chosen_mode(),
        "model": settings.LLM,
        "usage": used_today(),
        "may_choose": request.member.can(Permission.SET_POLICY),
    }
    return render(request, "agent/planner.html", context, status=400 if form.is_bound else 200)


def _send(request: ShopRequest, conversation: Conversation | None) -> HttpResponse:
    form, status = MessageForm(request.POST), 400
    if form.is_valid():
        try:
            return _sent(request, form, _start(request, form))
        except Refused as refusal:
            form.add_refusal(refusal)
            status = refusal.status
    if request.htmx:
        return fragments(request, "agent/problems.html", {"form": form}, status=status)
    return _page(request, _exchanges(request, conversation), form, status=status)


def _start(request: ShopRequest, form: MessageForm) -> Turn:
    sent = form.cleaned_data
    return start_turn(
        member=request.member,
        message=sent["message"],
        customer_text=sent["customer_text"],
        pasted=sent["pasted"] or (),
        files=receive_all(request.FILES.getlist("attachments"), member=request.member),
        conversation_id=sent["conversation"],
        turn_id=form.turn_id_for(request.member),
        drawn_for=sent["drawn_for"],
    )


def _sent(request: ShopRequest, form: MessageForm, started: Turn) -> HttpResponse:
    url = reverse("conversation", args=[request.shop.pk, started.conversation_id])
    if not request.htmx:
        return redirect(f"{url}#turn-{started.pk}")
    # Turns from another tab, or whose answer was lost, come along with this one.
    first = min((form.cleaned_data["last_shown"] or 0) + 1, started.number)
    exchanges = exchanges_of(started.conversation.turns.filter(number__gte=first), member=request.member)
    context = {"exchanges": exchanges, "form": _blank_form(exchanges)}
    return replace_url(fragments(request, "agent/sent.html", context), url)


def _exchanges(request: ShopRequest, conversation: Conversation | None) -> list[Exchange]:
    return exchanges_of(conversation.turns.all(), member=request.member) if conversation else []


def _blank_form(exchanges: list[Exchange]) -> MessageForm:
    if not exchanges:
        return MessageForm()
    return MessageForm(initial={"conversation": exchanges[-1].conversation_id, "last_shown": exchanges[-1].number})


def _page(request: ShopRequest, exchanges: list[Exchange], form: MessageForm, *, status: int = 200) -> HttpResponse:
    in_view = [answer.card.id for exchange in exchanges for answer in exchange.answers if answer.card]
    still_open = actions().filter(requester=request.member, state__in=states.OPEN).exclude(pk__in=in_view)
    context = {
        "exchanges": exchanges,
        "form": form,
        "examples": [*_story(request), *EXAMPLES],
        "open_requests": cards_of(still_open.order_by("-created_at")[:OPEN_REQUESTS], member=request.member),
    }
    return render(request, "agent/chat.html", context, status=status)


def _story(request: ShopRequest) -> list[str]:
    """The demo's refund in every language, the reader's own first."""
    capture_id = featured_capture_id(request.shop.pk) if settings.DEMO else None
    if capture_id is None:
        return []
    sentences = []
    for language in sorted(dict(settings.LANGUAGES), key=lambda code: code != request.member.language):
        with translation.override(language):
            sentences.append(STORY.format(capture_id=capture_id))
    return sentences
