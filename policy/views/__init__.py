"""The workbench, for the shop's policy and for each agent's mandate."""

from django.urls import path

from policy.views import entries, finishing, presets, reading, sentences, settings, source, trying

_POLICY, _MANDATE = "policy", "agents/<int:agent_id>/mandate"
_PAGES = [
    ("try", trying.try_active, "try_policy"),
    ("history", reading.history, "policy_history"),
    ("version", reading.version, "policy_version"),
    ("edit", source.edit, "edit_policy"),
    ("draft", sentences.draft, "policy_draft"),
    ("draft/form", entries.entries, "policy_form"),
    ("draft/rule", entries.rule, "policy_rule"),
    ("draft/limit", entries.limit, "policy_limit"),
    ("draft/settings", settings.settings, "policy_settings"),
    ("draft/currencies", settings.currencies, "policy_currencies"),
    ("draft/tools", settings.tools, "policy_tools"),
    ("draft/presets", presets.presets, "policy_presets"),
    ("draft/try", trying.try_draft, "try_draft"),
    ("draft/replay", trying.replay_draft, "policy_replay"),
    ("draft/review", finishing.review, "policy_review"),
    ("draft/merge", finishing.merge, "policy_merge"),
    ("draft/discard", finishing.discard, "policy_discard"),
]

urlpatterns = [
    path(_POLICY, reading.policy, name="policy"),
    path(_MANDATE, reading.policy, name="mandate"),
    path(f"{_POLICY}/time-zone", reading.time_zone, name="time_zone"),
    *(path(f"{root}/{rest}", view, name=name) for root in (_POLICY, _MANDATE) for rest, view, name in _PAGES),
]
