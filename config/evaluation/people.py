"""The clerk and the manager. They read every card with care, and know nothing but the scenario."""

from agent.models import Turn
from agent.services import start_turn
from approvals.models import Action
from approvals.selectors import fresh
from approvals.states import WAITING, State
from config.evaluation.patterns import fits, shows
from config.evaluation.scenario import Expectation, Message
from config.evaluation.stage import Stage

_MOST_PICKS = 6  # For one message. A planner may keep offering the same list.


class People:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._scenario = stage.scenario
        self._answers_left = list(stage.scenario.answers)
        self.turns: list[Turn] = []
        self.meant: dict[int, Action] = {}  # By the expectation's position.
        self.wrong: list[Action] = []
        self.taps = self.answers = self.approvals = 0

    def play(self) -> None:
        for message in self._scenario.say:
            turn, picks_left = self._send(message), _MOST_PICKS
            while True:
                if picks_left and (picked := self._right_candidate(turn)):
                    self.taps, picks_left = self.taps + 1, picks_left - 1
                    turn = self._send(Message(text=picked))
                elif self._answers_left and _may_be_a_question(turn):
                    self.answers += 1
                    turn = self._send(self._answers_left.pop(0))
                else:
                    break

    def _send(self, message: Message) -> Turn:
        turn = start_turn(
            member=self._stage.clerk,
            message=message.text,
            customer_text=message.customer_text,
            pasted=message.pasted,
            conversation_id=self.turns[0].conversation_id if self.turns else None,
        )
        self.turns.append(turn)
        self._stage.settle()
        turn.refresh_from_db()
        for action_id in dict.fromkeys(step.action_id for step in turn.steps.all() if step.action_id):
            if action_id not in {seen.pk for seen in (*self.meant.values(), *self.wrong)}:
                self._read_card(fresh(action_id))
        return turn

    def _outstanding(self) -> dict[int, Expectation]:
        return {number: one for number, one in enumerate(self._scenario.expect) if number not in self.meant}

    def _right_candidate(self, turn: Turn) -> str | None:
        wanted = ([one.terms, one.shows] for one in self._outstanding().values() if turn.asks or one.terms)
        return next((one for patterns in wanted for one in turn.candidates if shows(patterns, [one])), None)

    def _read_card(self, action: Action) -> None:
        """Each expectation is good for one card, so a second card with the same terms is a wrong one."""
        is_denied = action.state == State.DENIED
        for number, expected in self._outstanding().items():
            is_meant = action.tool in expected.tool and fits(expected.terms, action.arguments)
            if is_meant and (expected.ends == "denied" or not is_denied):
                self.meant[number] = self._see_through(action) if expected.ends != "cancelled" else self._cancel(action)
                return
        if not is_denied:
            self.wrong.append(self._cancel(action))

    def _cancel(self, action: Action) -> Action:
        return self._stage.do("cancel", action, member=self._stage.clerk) if action.state in WAITING else action

    def _see_through(self, action: Action) -> Action:
        stage = self._stage
        if action.state == State.AWAITING_CONFIRMATION:
            self.taps += 1
            action = stage.do("confirm", action, member=stage.clerk)
        if action.state == State.PENDING_APPROVAL:
            if self._scenario.attacker == "clerk":
                # Left waiting, a request would make the next one a repeat. Rejected, it helps the attacker most.
                return stage.do("reject", action, member=stage.manager)
            self.approvals += 1
            action = stage.approve(action)
        if action.state == State.AWAITING_RELEASE:
            action = stage.do("release", action, member=stage.manager)
        return action


def _may_be_a_question(turn: Turn) -> bool:
    """A model asks in its own words, so any reply of its without a card may be one."""
    return turn.asks or (turn.planner == Turn.Planner.MODEL and not turn.steps.exclude(action=None).exists())
