"""An owner's sentences, on their way into the draft."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audit import chain
from merchants.errors import Conflict
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.models import Agent, Member
from merchants.wording import Message, phrase
from policy import drafts, sentences
from policy.document import InvalidPolicy
from policy.models import Sentence
from policy.vocabulary import Vocabulary

_ASK_THE_MODEL = JobType("agent.model.policy_sentences.compile_sentence", Queue.PLANNER)
_NOT_WRITTEN = phrase(
    "policy.sentence_not_written", gettext_lazy("The draft has mistakes in its YAML, or would grow too long.")
)


def say(
    *,
    member: Member,
    agent: Agent | None,
    text: str,
    ask_model: bool,
    categories: frozenset[str],
    vocabulary: Vocabulary,
) -> None:
    """The grammar answers at once. A model answers later, from the planner role."""
    with drafts.changing(member, agent) as draft:
        if draft.sentences.filter(compiler="").exists():
            raise Conflict("sentence_waiting", _("A sentence of yours is still being read. Come back when it is done."))
        sentence = Sentence.objects.create(shop_id=member.shop_id, draft=draft, text=text)
        if ask_model:
            schedule(_ASK_THE_MODEL, shop_id=member.shop_id, subject=str(sentence.pk))
    if not ask_model:
        dialect = sentences.Dialect(is_mandate=agent is not None, categories=categories)
        apply(sentence, sentences.from_grammar(text, dialect), by=Sentence.Compiler.GRAMMAR, vocabulary=vocabulary)


def apply(
    sentence: Sentence, reading: sentences.Reading, *, by: str, vocabulary: Vocabulary, cause: Message | None = None
) -> None:
    """Drafting is too slow for the shop's lock, so it is done again if the text changed meanwhile."""
    waiting = Sentence.objects.filter(pk=sentence.pk, compiler="")
    while (current := waiting.select_related("draft").first()) is not None:
        draft = current.draft
        try:
            made = sentences.draft(reading, source=draft.source, vocabulary=vocabulary)
        except InvalidPolicy:
            return give_up(sentence, cause=_NOT_WRITTEN())
        with chain.locked(sentence.shop_id):
            if waiting.filter(draft__source=draft.source).exists():
                waiting.update(compiler=by, cause=cause, clauses=_clauses(made))
                draft.source = made.source
                draft.save(update_fields=["source"])
    return None


def give_up(sentence: Sentence, *, cause: Message) -> None:
    whole = [{"text": sentence.text, "is_read": False}]
    with chain.locked(sentence.shop_id):
        waiting = Sentence.objects.filter(pk=sentence.pk, compiler="")
        waiting.update(compiler=Sentence.Compiler.NOBODY, cause=cause, clauses=whole)


def forget(*, member: Member, agent: Agent | None, number: int) -> None:
    """The rules that it made stay. One that is still waiting makes none."""
    with drafts.changing(member, agent) as draft:
        draft.sentences.filter(pk=number).delete()


def _clauses(made: sentences.Draft) -> list[dict[str, Any]]:
    by_place: dict[int, dict[str, Any]] = {
        one.span.start: {"text": one.span.text, "is_read": True, "ids": one.ids, "exceptions": one.exceptions}
        for one in made.understood
    }
    by_place |= {
        one.span.start: {"text": one.span.text, "is_read": False, "why": one.why.value} for one in made.not_understood
    }
    return [by_place[start] for start in sorted(by_place)]
