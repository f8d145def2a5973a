"""The model that the host has configured, if any."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

_LONGEST_OUTPUT = 8192


class BadSetting(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    model: str = ""
    base_url: str = ""
    api_key: str = field(default="", repr=False)
    timeout: int = 30
    context_tokens: int = 4096
    output_tokens: int = 1024
    daily_calls: int = 1000
    daily_tokens: int = 3_000_000

    @classmethod
    def read(cls, env: Mapping[str, str]) -> Self:
        base_url = env.get("TILLGUARD_LLM_BASE_URL", "").strip()
        if base_url and not _is_an_address(base_url):
            raise BadSetting("TILLGUARD_LLM_BASE_URL must be an address that starts with http:// or https://.")
        context = _number(env, "TILLGUARD_LLM_CONTEXT_TOKENS", cls.context_tokens, least=2048)
        output = _number(env, "TILLGUARD_LLM_OUTPUT_TOKENS", min(context // 4, _LONGEST_OUTPUT), least=64)
        if output > context // 2:
            raise BadSetting("TILLGUARD_LLM_OUTPUT_TOKENS must be at most half of TILLGUARD_LLM_CONTEXT_TOKENS.")
        return cls(
            model=env.get("TILLGUARD_LLM_MODEL", "").strip(),
            base_url=base_url,
            api_key=env.get("TILLGUARD_LLM_API_KEY", "").strip(),
            timeout=_number(env, "TILLGUARD_LLM_TIMEOUT", cls.timeout, least=1),
            context_tokens=context,
            output_tokens=output,
            daily_calls=_number(env, "TILLGUARD_LLM_DAILY_CALLS", cls.daily_calls, least=0),
            daily_tokens=_number(env, "TILLGUARD_LLM_DAILY_TOKENS", cls.daily_tokens, least=0),
        )


def _is_an_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _number(env: Mapping[str, str], name: str, default: int, *, least: int) -> int:
    text = env.get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) < least:
        raise BadSetting(f"{name} must be a whole number, {least} or more.")
    return int(text)
