"""The checks that run inside a role, with its own settings and secrets. No secret is in any answer."""

from dataclasses import dataclass

from django.conf import settings
from django.core import mail
from nacl.public import PrivateKey

from agent.llm.errors import ModelError, NoAnswer
from agent.llm.messages import Dialect
from agent.model import breaker
from audit.format import public_key_of
from config.checkups.findings import Finding, Verdict


@dataclass(frozen=True)
class Outlook:
    """What the roles have to agree on."""

    shared: dict[str, object]  # By environment variable.
    public_keys: dict[str, bytes]


def outlook() -> Outlook:
    keys = settings.KEYS
    public = {name: keys[f"{name}_public"] for name in ("grant", "seal") if f"{name}_public" in keys}
    if "grant" in keys:
        public["grant"] = public_key_of(keys["grant"])
    if "seal" in keys:
        public["seal"] = bytes(PrivateKey(keys["seal"]).public_key)
    shared = {
        "TILLGUARD_PUBLIC_URL": settings.PUBLIC_URL,
        "TILLGUARD_ALLOW_LIVE": settings.ALLOW_LIVE,
        "TILLGUARD_SENDS_MAIL": settings.SENDS_MAIL,
        "TILLGUARD_LLM_MODEL": settings.LLM.model,
        "TILLGUARD_DEMO": settings.DEMO,
    }
    return Outlook(shared, public)


def try_mail(to: str | None) -> Finding:
    """In the executor. With no address, it signs in to the server and sends nothing."""
    if not settings.SENDS_MAIL:
        hint = "Set TILLGUARD_EMAIL_URL to mail approvers and invitations."
        return Finding(Verdict.NOTE, "mail", "There is no mail server, so news is on the pages only.", hint)
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with mail.get_connection() as connection:
            if to:
                body = "tillguard doctor sent this to test the mail server.\n"
                mail.EmailMessage("A test from Tillguard", body, to=[to], connection=connection).send()
    except (OSError, ValueError) as error:
        hint = "Check the executor's TILLGUARD_EMAIL_URL and TILLGUARD_EMAIL_FROM."
        return Finding(Verdict.FAIL, "mail", f"{server} cannot be used: {error}.", hint)
    if to:
        return Finding(Verdict.OK, "mail", f"{server} took a message for {to}.")
    return Finding(Verdict.OK, "mail", f"{server} answers.", "--mail-to ADDRESS sends a test message.")


def try_model() -> Finding:
    """In the planner. One short call, which counts against no shop's budget."""
    configured = settings.LLM
    if not configured.model:
        return Finding(Verdict.OK, "model", "None is set, so the built-in planner answers.")
    # The openai package takes a second and 66 MB, which only a planner with a model should pay.
    from agent.llm.endpoint import Endpoint

    endpoint = Endpoint(
        base_url=configured.base_url,
        model=configured.model,
        api_key=configured.api_key,
        timeout=configured.timeout,
        max_output_tokens=configured.output_tokens,
        dialect=Dialect.model_validate(breaker.state().dialect),
    )
    try:
        endpoint.write(instructions="Answer in one word.", text="Say hello.")
    except NoAnswer as error:
        hint = "Check the planner's TILLGUARD_LLM_BASE_URL, TILLGUARD_LLM_MODEL and TILLGUARD_LLM_API_KEY."
        return Finding(Verdict.FAIL, "model", f"{configured.model} gives no answer: {error.cause}.", hint)
    except ModelError as error:
        says = f"{configured.model} gave nothing usable: {error.cause}."
        return Finding(Verdict.FAIL, "model", says, "`tillguard eval` shows how it copes with real requests.")
    return Finding(Verdict.OK, "model", f"{configured.model} answers.")
