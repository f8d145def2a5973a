import json

from tests.scripted_model import calls
from tests.workers import work

CAPTURE = "2GG279541U471931P"
GOES_ON, CONFIRM, DENIED = "pending_approval", "awaiting_confirmation", "denied"
EVERYTHING_WAITS = "{version: 1, currencies: [USD], rules: [{id: all, when: {}, then: needs_approval}]}"


class Chat:
    def __init__(self, person, clock):
        self.person, self.clock, self.conversation = person, clock, None

    def send(self, message, **fields):
        response = self.person.post("chat", {"message": message, "conversation": self.conversation, **fields})
        assert response.status_code == 202, response.content
        self.conversation = response.json()["conversation"]
        return response.json()["id"]

    def finish(self, turn_id):
        for _ in range(40):
            work()
            if (turn := self.person.get(f"chat/{turn_id}").json())["status"] == "done":
                return turn
            self.clock.jump(seconds=1)
        raise AssertionError("The turn never ended.")

    def say(self, message, **fields):
        return self.finish(self.send(message, **fields))


def terms(turn):
    return [
        (one["state"], one["arguments"].get("amount"), one["arguments"].get("capture_id")) for one in turn["actions"]
    ]


def offered(turn):
    return {candidate["capture_id"] for candidate in turn["candidates"]}


def refund(amount, capture_id=CAPTURE, currency="USD", **more):
    """A model's call."""
    return "create_refund", {"capture_id": capture_id, "amount": amount, "currency": currency, **more}


def propose(chat, model, message, call, **fields):
    chat.conversation = None
    model.script(calls(call))
    (action,) = chat.say(message, **fields)["actions"]
    return action


def badge(person):
    page = person.browser().get(f"/s/{person.member.shop_id}/chat").text
    return page.partition('id="planner"')[2].partition(">")[2].partition("<")[0]


def choose(person, mode):
    return person.browser().post(f"/s/{person.member.shop_id}/planner", {"mode": mode}).status_code


def results_sent(request):
    return [json.loads(message["content"]) for message in request["messages"] if message["role"] == "tool"]


def tools_offered(request):
    return [tool["function"]["name"] for tool in request["tools"]]
