"""A conversation goes whole: its next message may give an address without saying whose."""

from agent import jobs
from agent.models import Conversation, Round, Step, Turn
from config.erasure.mentions import texts_in
from config.erasure.plans import Part, Plan
from merchants.jobs.scheduling import scheduled_subjects

_OF_A_TURN = ("message", "customer_text", "files", "remark", "candidates", "about", "model_says", "writing")


def plan_conversations(plan: Plan) -> None:
    found = _concerning(plan)
    turns = list(Turn.objects.filter(conversation__in=found))
    planning = scheduled_subjects(jobs.PLAN)
    busy = {one.conversation_id for one in turns if one.status == Turn.Status.RUNNING or str(one.pk) in planning}
    plan.busy_conversations, plan.conversations = len(busy), found - busy
    for turn in turns:
        if turn.conversation_id not in busy:
            plan.chat_texts.add(turn.message)
            plan.file_digests |= {file["sha256"] for file in turn.files}
    steps = Step.objects.filter(turn__conversation__in=plan.conversations)
    plan.chat_texts |= {one["query"] for one in steps.values_list("arguments", flat=True) if "query" in one}
    plan.touched[Part.CONVERSATIONS] |= plan.conversations
    plan.deleted.append(Conversation.objects.filter(pk__in=plan.conversations))


def _concerning(plan: Plan) -> set[object]:
    ids, mentions = plan.customer.ids, plan.customer.mentions
    sources = (
        Turn.objects.values_list("conversation", *_OF_A_TURN),
        Step.objects.values_list("turn__conversation", "arguments", "result", "problem"),
        Round.objects.values_list("turn__conversation", "reply", "errors"),
    )
    found = set(Step.objects.filter(action__in=plan.own_actions).values_list("turn__conversation", flat=True))
    for source in sources:
        for conversation, *held in source.iterator():
            if conversation not in found:
                words = (word.strip(".,:;?!()").upper() for text in texts_in(held) for word in text.split())
                if ids.intersection(words) or mentions.are_in(held):
                    found.add(conversation)
    return set(found)
