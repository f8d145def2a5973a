"""Each parser that we wrote, as a function of one text, with the errors by which it may refuse."""

import io
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial

from agent import parser as chat
from agent.llm import chat_api, responses_api
from agent.llm.errors import ModelError
from agent.llm.literals import json_body
from agent.llm.reading import read_plan, read_writing
from agent.llm.wire import Answer
from agent.services import MAX_MESSAGE
from approvals.catalogue import VOCABULARY
from approvals.pay_runs.reading import read_file
from audit.verifier import Unsound, verify_export
from merchants.errors import Invalid
from paypal_gateway.errors import Unreadable
from paypal_gateway.models import Environment
from paypal_gateway.search.clues import read_clues
from paypal_gateway.search.finding import LONGEST_TEXT
from paypal_gateway.search.messages import weigh
from paypal_gateway.webhooks.certificates import source_of
from paypal_gateway.webhooks.events import Envelope
from paypal_gateway.webhooks.signatures import Signature
from policy import sentences
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.mandates import empty_source
from policy.presetting import standard_source
from policy.signals.cart import CartItem, mismatches, risky_kinds
from policy.signals.scanner import scan
from tests.back_office.test_pay_run_files import PAYEES
from tests.fuzz import examples
from tests.llm.helpers import SUMMARY, TOOLS

_MANDATE = sentences.Dialect(is_mandate=True, categories=frozenset({"candle-wax", "postage", "عطور"}))
_SENTENCE = "Refunds up to $30 are fine, anything more needs a manager, and never more than $300 a day"


@dataclass(frozen=True)
class Parser:
    read: Callable[[str], object]
    examples: Callable[[], list[str]]
    refusals: tuple[type[Exception], ...] = ()
    longest: int = 32_000  # Its own limit, where that is lower.
    tries: int = 300  # In a round of size 1.

    def accepts(self, text):
        try:
            self.read(text)
        except self.refusals:
            return False
        except Exception as crash:
            crash.add_note(f"The input, of {len(text)} characters: {text[:3000]!a}")
            raise
        return True


def _bytes(text):
    """A lone surrogate becomes invalid UTF-8."""
    return text.encode(errors="surrogatepass")


def _chat(text):
    messages = text.split(" >> ")[:5]
    return chat.read(messages), chat.terms_in(messages[-1])


def _drafted(reading):
    source = empty_source("USD") if reading.dialect.is_mandate else standard_source()
    if any(isinstance(part, sentences.clauses.Read) for part in reading.parts):
        return sentences.draft(reading, source=source, vocabulary=VOCABULARY)
    return None


def _sentence(text, dialect=sentences.Dialect()):  # noqa: B008
    return _drafted(sentences.from_grammar(text, dialect))


def _clauses():
    return [json.dumps({"clauses": [one.clause.model_dump() for one in sentences.from_grammar(_SENTENCE).parts]})]


def _answer(answer):
    for read in (partial(read_writing, answer, SUMMARY), partial(read_plan, answer, TOOLS, as_intent=True)):
        with suppress(ModelError):
            read()
    return read_plan(answer, TOOLS, as_intent=False)


def _model_body(text):
    return _answer((responses_api if '"output"' in text else chat_api).answer(json_body(_bytes(text))))


def _pay_run(content):
    return read_file(content, currency="USD", payees=PAYEES)


def _event(text):
    envelope = Envelope.from_bytes(_bytes(text))
    return envelope.paypal_id, envelope.objects


def _signature(text):
    headers = json.loads(text)
    signature = Signature.from_headers(headers if isinstance(headers, dict) else {})
    return source_of(
        signature.cert_url, environment=Environment.SANDBOX if "paypal.c" in text else Environment.SIMULATOR
    )


def _verify(lines=examples.LOG_LINES, kept=examples.KEPT):
    return verify_export(io.BytesIO(_bytes("\n".join(lines) + "\n")), kept=[_bytes(kept)])


def _log_line(text):
    """It takes the place of the line that it is most like."""
    lines = list(examples.LOG_LINES)
    words = set(text.split('"'))
    lines[max(range(len(lines)), key=lambda at: len(words.intersection(lines[at].split('"'))))] = text
    return _verify(lines)


def _cart(text):
    instruction, *lines = text.split(" ;; ")
    items = [CartItem(line.rpartition("*")[2][:300], 1 + len(line) % 3) for line in lines[:50]]
    return mismatches(instruction, items), [risky_kinds(item.name) for item in items]


def _search(text):
    return list(weigh(list(read_clues(text, today=date(2027, 1, 12)))))


PARSERS = {
    "chat": Parser(_chat, examples.chats, longest=MAX_MESSAGE),
    "policy": Parser(
        lambda text: compile_policy.__wrapped__(text, VOCABULARY), examples.policies, (InvalidPolicy,), tries=30
    ),
    "policy sentence": Parser(
        _sentence, examples.policy_sentences, (InvalidPolicy,), longest=sentences.MAX_CHARACTERS, tries=30
    ),
    "mandate sentence": Parser(
        partial(_sentence, dialect=_MANDATE),
        examples.mandate_sentences,
        (InvalidPolicy,),
        longest=sentences.MAX_CHARACTERS,
        tries=30,
    ),
    "model's clauses": Parser(
        lambda text: _drafted(sentences.from_model_reply(_SENTENCE, text)),
        _clauses,
        (sentences.UnusableReply, InvalidPolicy),
        tries=50,
    ),
    "model's text": Parser(lambda text: _answer(Answer(text=text)), examples.model_texts, (ModelError,)),
    "model's body": Parser(_model_body, examples.model_bodies, (ModelError,)),
    "pay run as CSV": Parser(lambda text: _pay_run(_bytes(text)), examples.csv_files, (Invalid,)),
    "pay run as XLSX": Parser(lambda text: _pay_run(examples.packed(text)), examples.workbooks, (Invalid,), tries=50),
    "webhook's body": Parser(_event, examples.events, (Unreadable,)),
    "webhook's headers": Parser(_signature, examples.signature_headers, (ValueError,)),
    "export": Parser(_log_line, lambda: examples.LOG_LINES, (Unsound,), tries=200),
    "kept checkpoint": Parser(lambda text: _verify(kept=text), examples.checkpoints, (Unsound,), tries=200),
    "scanner": Parser(scan, examples.instructing_texts),
    "cart": Parser(_cart, examples.carts, longest=2000),
    "payment search": Parser(_search, examples.searches, longest=LONGEST_TEXT),
}
