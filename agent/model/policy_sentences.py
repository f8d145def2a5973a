"""Has the model split an owner's sentence into clauses. Code checks them, and writes the rules."""

from agent import phrases
from agent.llm.errors import Filtered, Garbled
from agent.model.asking import Unavailable, write
from agent.model.preferences import mode
from agent.models import Mode
from approvals.catalogue import VOCABULARY
from approvals.categories import listed_categories
from merchants.models import Shop
from policy import dictation, sentences
from policy.models import Sentence


def compile_sentence(shop: Shop, subject: str) -> None:
    sentence = Sentence.objects.filter(pk=subject, compiler="").select_related("draft").first()
    if sentence is None:
        return
    dialect = sentences.Dialect(is_mandate=sentence.draft.agent_id is not None, categories=listed_categories())
    try:
        reply = write(
            shop.pk, instructions=sentences.instructions(dialect), text=sentence.text, schema=sentences.schema()
        )
        reading = sentences.from_model_reply(sentence.text, reply, dialect)
    except Unavailable as outage:
        cause = outage.cause
    except Filtered:
        cause = phrases.MODEL_DECLINED()
    except (Garbled, sentences.UnusableReply):
        cause = phrases.GARBLED()
    else:
        dictation.apply(sentence, reading, by=Sentence.Compiler.MODEL, vocabulary=VOCABULARY)
        return
    if mode() is Mode.MODEL_ONLY:
        dictation.give_up(sentence, cause=cause)
    else:
        reading = sentences.from_grammar(sentence.text, dialect)
        dictation.apply(sentence, reading, by=Sentence.Compiler.GRAMMAR, vocabulary=VOCABULARY, cause=cause)
