import json

from agent.model.preferences import set_mode
from agent.models import Mode
from tests.scripted_model import fails, says
from tests.workbench.editing import SENTENCE
from tests.workers import work


def test_each_clause_stands_beside_its_rule_and_an_unread_one_reaches_the_review(candles, owner):
    page = owner.says(f"{SENTENCE}. Be <b>kind</b> to regulars")

    beside = [one.text for one in page.all(class_="clause")]
    assert len(beside) == 4
    assert beside[1].startswith("anything more needs a manager A refund over $30 needs a manager's approval")
    assert beside[3].startswith("Be <b>kind</b> to regulars This made no rule.")
    assert "Read by the built-in grammar." in page.text
    assert "Be <b>kind</b> to regulars" in owner.opens("policy/draft/review").one(class_="unread").text
    assert candles.clerk.refund(candles.sale(), "40.00")["decision"] == "allow"

    owner.activates()

    assert candles.clerk.refund(candles.sale(), "40.00")["decision"] == "needs_approval"
    assert not owner.opens("policy/draft").all(class_="clause")


def test_the_model_is_asked_by_the_planner_while_the_page_waits(owner, model):
    text = "Kindly bounce refunds north of $75"
    bound = {"comparison": "over", "amounts": [{"value": "75", "currency": "$"}]}
    model.script(
        says(json.dumps({"clauses": [{"text": text, "subjects": ["refunds"], "outcome": "deny", "amount": [bound]}]}))
    )

    def is_told_to_reload():
        return owner.opens("policy/draft", htmx=True).response["HX-Refresh"] == "true"

    assert "Working on it" in owner.says(text).text
    work("decider", "executor")
    assert (model.requests, is_told_to_reload()) == ([], False)
    assert not owner.opens("policy/draft/review").one("main").all("form")

    work("planner")

    assert is_told_to_reload()
    page = owner.opens("policy/draft")
    assert page.one(class_="clause").text.endswith("over $75. Denied refund-ceiling")
    assert "Read by the model." in page.text
    assert "json_schema" in json.dumps(model.requests)


def test_the_grammar_stands_in_unless_the_owner_chose_failure(candles, owner, model):
    def outcome(text):
        owner.says(text)
        work("planner")
        return owner.opens("policy/draft").all(class_="sentence")[0].text

    model.respond = says("Sure! Here are your rules.")
    assert "could not be read, so I did not act on it. Read by the built-in grammar." in outcome(SENTENCE)
    model.respond = fails(503)
    assert "The model is not answering. Read by the built-in grammar." in outcome("Refunds over $400 are denied")

    with candles.scope():
        set_mode(member=owner.member, mode=Mode.MODEL_ONLY)
    before = owner.draft
    assert "The model is not answering. Nothing was changed." in outcome("Refunds over $5 are denied")
    assert owner.draft == before
    assert "Refunds over $5 are denied" in owner.opens("policy/draft/review").one(class_="unread").text


def test_a_sentence_that_the_owner_stopped_waiting_for_changes_nothing(owner, model):
    waiting = owner.says(SENTENCE).one(class_="sentence")

    owner.saves(waiting.one("form"), {"forget": waiting.one("button").attributes["value"]})
    work("planner")

    assert (model.requests, owner.draft) == ([], owner.active)


def test_the_rules_beside_a_clause_are_in_the_order_in_which_they_are_read(owner):
    text = owner.says("Refunds up to $3000 are fine").one(class_="clause").text

    assert text.index("refund-ceiling") < text.index("refund-large") < text.index("refund-small")
