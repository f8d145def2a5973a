"""An OpenAI-compatible endpoint. It asks again only to change dialect: waiting and retrying are the caller's."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from agent.llm import chat_api, prompts, responses_api, transport
from agent.llm.errors import Filtered, Garbled, ModelError
from agent.llm.literals import count, dig, json_body, to_json
from agent.llm.messages import Dialect, Entry, Reply, ToolSpec
from agent.llm.reading import SchemaIgnored, read_plan, read_writing
from agent.llm.refusals import Refusal
from agent.llm.wire import Answer, Question

BYTES_PER_TOKEN = 4


@dataclass
class _Tally:
    """What all the requests of one call share."""

    deadline: float
    tokens: int = 0


class Endpoint:
    def __init__(
        self, *, base_url: str, model: str, api_key: str, timeout: float, max_output_tokens: int, dialect: Dialect
    ) -> None:
        self.dialect = dialect
        self._base_url = base_url
        self._model = model
        self._api_key = api_key
        self._timeout = timeout
        self._max_output_tokens = max_output_tokens

    def plan(self, entries: Sequence[Entry], tools: Sequence[ToolSpec], *, known: Sequence[ToolSpec]) -> Reply:
        """Offer `tools`. A call written as text is recovered if it is to one of `known`."""

        def question() -> Question:
            return prompts.for_intent(entries, tools) if self.dialect.calls == "intent" else Question(entries, tools)

        def run(tally: _Tally) -> Reply:
            answer = self._ask(question, tally)
            return read_plan(answer, [*tools, *known], as_intent=self.dialect.calls == "intent")

        return self._tallied(run)

    def write(self, *, instructions: str, text: str, schema: dict[str, Any] | None = None) -> Reply:
        """Offer no tools and return no calls. With a schema, the reply's text is one JSON object."""

        def attempt(tally: _Tally) -> Reply:
            return read_writing(self._ask(lambda: prompts.for_writing(instructions, text, schema), tally), schema)

        def run(tally: _Tally) -> Reply:
            try:
                return attempt(tally)
            except SchemaIgnored:
                if self.dialect.json_mode != "json_schema":
                    raise
            # Some servers ignore a schema and honour plain JSON mode. That is remembered only if it helps.
            before, self.dialect = self.dialect, self.dialect.model_copy(update={"json_mode": "json_object"})
            try:
                return attempt(tally)
            except ModelError:
                self.dialect = before
                raise

        return self._tallied(run)

    def _tallied(self, run: Callable[[_Tally], Reply]) -> Reply:
        tally = _Tally(deadline=time.monotonic() + self._timeout)
        try:
            reply = run(tally)
        except ModelError as error:
            error.tokens = tally.tokens
            raise
        return reply.model_copy(update={"tokens": tally.tokens})

    def _ask(self, question: Callable[[], Question], tally: _Tally) -> Answer:
        tried = []
        while True:
            tried.append(self.dialect)
            api = chat_api if self.dialect.api == "chat" else responses_api
            sent = {
                "model": self._model,
                **api.request(self._fitted(question()), self.dialect, self._max_output_tokens),
            }
            if self.dialect.takes_temperature:
                sent["temperature"] = 0
            content = to_json(sent).encode(errors="replace")
            response = transport.post(
                base_url=self._base_url, api_key=self._api_key, path=api.PATH, content=content, deadline=tally.deadline
            )
            estimate = (len(content) + len(response.content)) // BYTES_PER_TOKEN
            try:
                body = json_body(response.content)
            except Garbled:
                if response.is_success:
                    tally.tokens += estimate
                    raise
                body = None
            if response.is_success and not dig(body, "error"):
                return self._complete(api.answer, body, tally, estimate)
            refusal = Refusal(response.status_code, response.headers, body)
            better = refusal.better_dialect(self.dialect, sent)
            if better is None or better in tried:
                raise refusal.error()
            self.dialect = better

    def _fitted(self, question: Question) -> Question:
        if self.dialect.takes_system_role:
            return question
        return replace(question, entries=prompts.without_system_role(question.entries))

    def _complete(self, read: Callable[[Any], Answer], body: Any, tally: _Tally, estimate: int) -> Answer:
        answer = read(body)
        usage = dig(body, "usage")
        taken = count(dig(usage, "prompt_tokens") or dig(usage, "input_tokens"))
        written = count(dig(usage, "completion_tokens") or dig(usage, "output_tokens"))
        tally.tokens += max(count(dig(usage, "total_tokens")), taken + written) or estimate
        if answer.filtered:
            raise Filtered("the reply was filtered")
        if answer.cut or written >= self._max_output_tokens:  # llama.cpp calls a cut response completed.
            raise Garbled("the reply was cut off")
        return answer
