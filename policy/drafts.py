"""Each owner's one draft. Every change is made to the text as it stands under the lock, so two tabs lose nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from audit import chain
from audit.format import sha256
from merchants.errors import Conflict, Invalid
from merchants.models import Member
from merchants.roles import Permission
from policy import services
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.editing import Editor, NoSuchEntry
from policy.merging import Merged, merge
from policy.models import Draft, PolicyVersion
from policy.vocabulary import Vocabulary


def draft_of(member: Member) -> Draft:
    """An unsaved copy of the active policy, for an owner who has changed nothing."""
    if stored := Draft.objects.select_related("began_from").filter(owner=member).first():
        return stored
    active = services.active_version()
    return Draft(shop_id=member.shop_id, owner=member, began_from=active, source=active.source)


def seal(source: str, active: PolicyVersion) -> str:
    """Of the text and of the active version. A page sends it back, to act on just what it showed."""
    return sha256(f"{active.number} {source}".encode())


@contextmanager
def changing(member: Member) -> Iterator[Draft]:
    member.require(Permission.SET_POLICY)
    with chain.locked(member.shop_id):
        draft = draft_of(member)
        draft.save()
        yield draft
        if draft.source == draft.began_from.source and not draft.sentences.exists():
            draft.delete()  # So that the next one begins from whatever is active by then.
        else:
            draft.save()


@contextmanager
def editing(*, member: Member, vocabulary: Vocabulary) -> Iterator[Editor]:
    """An edit that would leave the draft invalid is refused."""
    with changing(member) as draft:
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


def write(*, member: Member, source: str, seen: str) -> Merged:
    """`seen` is the text that the editor was opened with. Nothing is stored while there are clashes."""
    with changing(member) as draft:
        merged = merge(base=seen, mine=source, theirs=draft.source)
        if not merged.clashes:
            draft.source = merged.source
    return merged


def merged_with(draft: Draft, version: PolicyVersion, *, prefer_mine: bool = True) -> Merged:
    return merge(base=draft.began_from.source, mine=draft.source, theirs=version.source, prefer_mine=prefer_mine)


def catch_up(*, member: Member, sealed: str, prefer_mine: bool) -> None:
    """Moves the draft's changes onto the active version."""
    with changing(member) as draft:
        active = _require_unchanged(draft, sealed)
        draft.source, draft.began_from = merged_with(draft, active, prefer_mine=prefer_mine).source, active


def activate(*, member: Member, sealed: str, vocabulary: Vocabulary) -> PolicyVersion:
    draft = draft_of(member)
    seen = _require_unchanged(draft, sealed)
    if draft.pk is None or draft.sentences.filter(compiler="").exists():
        raise _changed()
    reviewed = list(draft.sentences.values_list("pk", flat=True))
    version = services.activate(member=member, source=draft.source, vocabulary=vocabulary, edited_from=seen.number)
    with changing(member) as latest:
        # Another tab may have gone on meanwhile, and its changes stay as the next draft.
        latest.sentences.filter(pk__in=reviewed).delete()
        latest.began_from = version
    return version


def start_over(*, member: Member, source: str, sealed: str) -> None:
    with changing(member) as draft:
        draft.began_from, draft.source = _require_unchanged(draft, sealed), source
        draft.sentences.all().delete()


def discard(*, member: Member, sealed: str) -> None:
    with changing(member) as draft:
        _require_unchanged(draft, sealed)
        draft.sentences.all().delete()
        draft.source = draft.began_from.source


def _require_unchanged(draft: Draft, sealed: str) -> PolicyVersion:
    active = services.active_version()
    if sealed != seal(draft.source, active):
        raise _changed()
    return active


def _changed() -> Conflict:
    message = _("Your draft or the active policy changed after this page was drawn, so nothing was done. Look again.")
    return Conflict("draft_changed", message)
