"""How a model's turn ends. Code says what was and was not done; the model may only ask, or chat."""

import re
from contextlib import suppress
from typing import Any

from agent import phrases
from agent.dialogue import Dialogue
from agent.model.customer_text import work_on_customer_text
from agent.model.toolbox import as_meant
from agent.models import Step
from agent.offline.calls import Incomplete, Pointless, call_for, in_a_few_words
from agent.offline.targets import Undecided, offered_by_customer_text
from agent.parser import terms_in
from agent.parser.lexicon import frame_lexicon
from agent.parser.tagger import tag
from agent.parser.tokens import Role, any_has
from agent.steps import finish, left_undone
from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.base import NotInMirror
from merchants.errors import Invalid
from merchants.wording import Message
from paypal_gateway.connections import active_connection

_SENTENCE = re.compile(r".+?(?:[.!?؟]+(?=\s|$)|$)\s*", re.MULTILINE)
_LAST_CLAUSE = re.compile(r"(?:^|[,،;؛:–—-]\s)(?:(?![,،;؛:–—-]\s).)*$")
_LONGEST_SAYING = 1000


def is_all_done(dialogue: Dialogue) -> bool:
    """As far as the parser can tell, the model has nothing more to do."""
    commands, tools = dialogue.reading.commands, {step.tool for step in dialogue.steps()}
    is_clear = bool(commands) and not any(command.doubts or command.question for command in commands)
    return is_clear and all(command.tool in tools for command in commands) and not _undone(dialogue)


def after_a_stop(dialogue: Dialogue, *, otherwise: Message | None = None) -> None:
    """The model is not asked again. `otherwise` says why, where no card does."""
    undone = _undone(dialogue)
    if is_all_done(dialogue):
        remark = None
    elif undone and dialogue.steps():
        remark = phrases.BECAUSE(cause=otherwise, consequence=left_undone(undone)) if otherwise else left_undone(undone)
    else:
        remark = otherwise or phrases.STOPPED_HERE()
    finish(dialogue.turns[-1], remark)


def after_last_word(dialogue: Dialogue, text: str) -> None:
    turn, undone = dialogue.turns[-1], _undone(dialogue)
    if any(step.turn_id == turn.pk for step in _writes(dialogue)):
        return finish(turn, left_undone(undone) if undone else None, asks=bool(undone))
    says = _fit_to_show(text, only_questions=bool(undone) or turn.steps.exists())
    choice = _open_choice(dialogue)
    writing = "" if undone else work_on_customer_text(dialogue)
    if says and not choice.get("candidates"):
        choice["remark"] = None
    elif undone and not choice.get("remark"):
        choice["remark"] = phrases.NOT_PROPOSED()
    elif not (choice.get("remark") or writing or turn.steps.exists()):
        choice["remark"] = phrases.NOTHING_DONE()
    shown = {"writing": writing} if writing else {"model_says": says}
    return finish(turn, choice.pop("remark", None), asks=bool(undone), **shown, **choice)


def _fit_to_show(text: str, *, only_questions: bool) -> str:
    """Outcomes and figures come from the rows, so a statement of the model's that could hold one is left out."""

    def could_report(words: str) -> bool:
        terms = terms_in(words)
        return bool(terms.amounts or terms.ids or terms.speaks_of_a_write)

    def is_harmless(sentence: str) -> bool:
        if not sentence.rstrip().endswith(("?", "؟")):
            return not (only_questions or could_report(sentence))
        # "I refunded her, anything else?" is a report too.
        lead = _LAST_CLAUSE.sub("", sentence.strip())
        return not (could_report(lead) or any_has(tag(sentence, frame_lexicon()), Role.PAST))

    return "".join(filter(is_harmless, _SENTENCE.findall(text[:_LONGEST_SAYING]))).strip()


def _open_choice(dialogue: Dialogue) -> dict[str, Any]:
    """What code can offer and the model cannot, since it sees no names: the parser's question and its candidates."""
    taken = {step.command for step in dialogue.steps()}
    for number, command in enumerate(dialogue.reading.commands):
        if command.tool in WRITE_TOOLS and number not in taken:
            try:
                with suppress(NotInMirror):
                    call_for(dialogue, number, active_connection())
            except Pointless as dead_end:
                return {"remark": dead_end.excuse}
            except Undecided as choice:
                return {"remark": choice.question, "asks_target_of": number, "candidates": choice.candidates}
            except Incomplete as gap:
                return {"remark": gap.question, "about": gap.target or ""}
            return {}
    found = offered_by_customer_text(dialogue, active_connection())
    return {"remark": phrases.FROM_CUSTOMER_TEXT(), "candidates": found} if found else {}


def _undone(dialogue: Dialogue) -> list[Message]:
    """The writes that the parser read or that the model called for, whichever are more, and that have no step."""
    writes = _writes(dialogue)
    taken = {step.command for step in writes}
    commands = dialogue.reading.commands
    asked = [number for number, command in enumerate(commands) if command.tool in WRITE_TOOLS and number not in taken]
    # A write that is none of the parser's commands stands for one of them.
    asked = asked[sum(step.command is None and not step.is_a_repeat for step in writes) :]
    return max([in_a_few_words(dialogue, number) for number in asked], _not_run(dialogue, writes), key=len)


def _not_run(dialogue: Dialogue, writes: list[Step]) -> list[Message]:
    sentences = []
    for call in (call for one in dialogue.turns[-1].rounds.all() for call in one.read().calls):
        with suppress(KeyError, Invalid):
            tool = WRITE_TOOLS[call.name]
            arguments = tool.parse(as_meant(call.arguments))
            sentence = tool.sentence(arguments)
            if sentence not in sentences and not any(step.is_the_call(call.name, arguments) for step in writes):
                sentences.append(sentence)
    return sentences


def _writes(dialogue: Dialogue) -> list[Step]:
    return [step for step in dialogue.steps() if step.tool in WRITE_TOOLS]
