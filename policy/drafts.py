"""An owner's one draft of the policy, and of each mandate.

Every change is made to the text as it stands under the lock, so two tabs lose nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from audit import chain
from audit.format import sha256
from merchants.errors import Conflict, Invalid
from merchants.models import Agent, Member
from merchants.roles import Permission
from policy import services
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.editing import Editor, NoSuchEntry
from policy.merging import Merged, merge
from policy.models import Draft, PolicyVersion
from policy.vocabulary import Vocabulary


def draft_of(member: Member, agent: Agent | None) -> Draft:
    """An unsaved copy of what is in force, for an owner who has changed nothing."""
    if stored := Draft.objects.select_related("began_from").filter(owner=member, agent=agent).first():
        return stored
    active = services.in_force(agent)
    return Draft(shop_id=member.shop_id, owner=member, agent=agent, began_from_id=active.pk, source=active.source)


def base_of(draft: Draft) -> str:
    """The text that it began from."""
    if draft.began_from is None and draft.agent:
        return services.no_mandate(draft.agent).source
    return draft.began_from.source if draft.began_from else ""


def seal(source: str, active: PolicyVersion) -> str:
    """Of the text and of the active version. A page sends it back, to act on just what it showed."""
    return sha256(f"{active.number} {source}".encode())


@contextmanager
def changing(member: Member, agent: Agent | None) -> Iterator[Draft]:
    member.require(Permission.SET_POLICY)
    with chain.locked(member.shop_id):
        services.require_editable(agent)
        draft = draft_of(member, agent)
        draft.save()
        yield draft
        if draft.source == base_of(draft) and not draft.sentences.exists():
            draft.delete()  # So that the next one begins from whatever is active by then.
        else:
            draft.save()


@contextmanager
def editing(*, member: Member, agent: Agent | None, vocabulary: Vocabulary) -> Iterator[Editor]:
    """An edit that would leave the draft invalid is refused."""
    with changing(member, agent) as draft:
        try:
            editor = Editor(draft.source)
            yield editor
            draft.source = editor.source()
            compile_policy(draft.source, vocabulary)
        except InvalidPolicy as error:
            raise Invalid("invalid_policy", " ".join(problem.message for problem in error.problems)) from None
        except NoSuchEntry:
            raise Conflict(
                "draft_changed", _("That is no longer in your draft. It was removed in another tab.")
            ) from None


def write(*, member: Member, agent: Agent | None, source: str, seen: str) -> Merged:
    """`seen` is the text that the editor was opened with. Nothing is stored while there are clashes."""
    with changing(member, agent) as draft:
        merged = merge(base=seen, mine=source, theirs=draft.source)
        if not merged.clashes:
            draft.source = merged.source
    return merged


def merged_with(draft: Draft, version: PolicyVersion, *, prefer_mine: bool = True) -> Merged:
    return merge(base=base_of(draft), mine=draft.source, theirs=version.source, prefer_mine=prefer_mine)


def catch_up(*, member: Member, agent: Agent | None, sealed: str, prefer_mine: bool) -> None:
    """Moves the draft's changes onto the active version."""
    with changing(member, agent) as draft:
        active = _require_unchanged(draft, sealed)
        draft.source = merged_with(draft, active, prefer_mine=prefer_mine).source
        draft.began_from = active if active.pk else None


def activate(*, member: Member, agent: Agent | None, sealed: str, vocabulary: Vocabulary) -> PolicyVersion:
    draft = draft_of(member, agent)
    seen = _require_unchanged(draft, sealed)
    said = list(draft.sentences.all()) if draft.pk else []
    # An untouched first mandate is still a change: it denies what waited.
    if (draft.pk is None and seen.number) or any(not sentence.compiler for sentence in said):
        raise _changed(agent)
    reviewed = [sentence.pk for sentence in said]
    version = services.activate(
        member=member, source=draft.source, vocabulary=vocabulary, edited_from=seen.number, agent=agent
    )
    with changing(member, agent) as latest:
        # Another tab may have gone on meanwhile, and its changes stay as the next draft.
        latest.sentences.filter(pk__in=reviewed).delete()
        latest.began_from = version
    return version


def start_over(*, member: Member, agent: Agent | None, source: str, sealed: str) -> None:
    with changing(member, agent) as draft:
        active = _require_unchanged(draft, sealed)
        draft.began_from, draft.source = active if active.pk else None, source
        draft.sentences.all().delete()


def discard(*, member: Member, agent: Agent | None, sealed: str) -> None:
    with changing(member, agent) as draft:
        _require_unchanged(draft, sealed)
        draft.sentences.all().delete()
        draft.source = base_of(draft)


def _require_unchanged(draft: Draft, sealed: str) -> PolicyVersion:
    active = services.in_force(draft.agent)
    if sealed != seal(draft.source, active):
        raise _changed(draft.agent)
    return active


def _changed(agent: Agent | None) -> Conflict:
    if agent:
        message = _("Your draft or the mandate changed after this page was drawn, so nothing was done. Look again.")
        return Conflict("draft_changed", message)
    message = _("Your draft or the active policy changed after this page was drawn, so nothing was done. Look again.")
    return Conflict("draft_changed", message)
