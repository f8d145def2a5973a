"""The policy workbench."""

from django.urls import path

from policy.views import entries, finishing, presets, reading, sentences, settings, source, trying

urlpatterns = [
    path("policy", reading.policy, name="policy"),
    path("policy/try", trying.try_active, name="try_policy"),
    path("policy/history", reading.history, name="policy_history"),
    path("policy/version", reading.version, name="policy_version"),
    path("policy/time-zone", reading.time_zone, name="time_zone"),
    path("policy/edit", source.edit, name="edit_policy"),
    path("policy/draft", sentences.draft, name="policy_draft"),
    path("policy/draft/form", entries.entries, name="policy_form"),
    path("policy/draft/rule", entries.rule, name="policy_rule"),
    path("policy/draft/limit", entries.limit, name="policy_limit"),
    path("policy/draft/settings", settings.settings, name="policy_settings"),
    path("policy/draft/currencies", settings.currencies, name="policy_currencies"),
    path("policy/draft/tools", settings.tools, name="policy_tools"),
    path("policy/draft/presets", presets.presets, name="policy_presets"),
    path("policy/draft/try", trying.try_draft, name="try_draft"),
    path("policy/draft/replay", trying.replay_draft, name="policy_replay"),
    path("policy/draft/review", finishing.review, name="policy_review"),
    path("policy/draft/merge", finishing.merge, name="policy_merge"),
    path("policy/draft/discard", finishing.discard, name="policy_discard"),
]
