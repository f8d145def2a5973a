import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from merchants.migrating import FirstMigration


class Migration(FirstMigration):
    initial = True

    dependencies = [
        ("approvals", "0001_initial"),
        ("merchants", "0001_initial"),
        ("paypal_gateway", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="EndpointState",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("dialect", models.JSONField(default=dict)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("only_for", models.CharField(blank=True, max_length=64)),
                ("open_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.connection"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.member"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("message", models.TextField(blank=True)),
                ("pasted", models.JSONField(default=list)),
                ("customer_text", models.TextField(blank=True)),
                ("files", models.JSONField(default=list)),
                ("names_target_of", models.PositiveSmallIntegerField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("running", "Running"), ("done", "Done")], default="running", max_length=8
                    ),
                ),
                (
                    "planner",
                    models.CharField(
                        choices=[("offline", "Offline"), ("model", "Model")], default="offline", max_length=8
                    ),
                ),
                ("language", models.CharField(choices=[("en", "English"), ("ar", "العربية")], max_length=8)),
                ("remark", models.JSONField(null=True)),
                ("asks", models.BooleanField(default=False)),
                ("asks_target_of", models.PositiveSmallIntegerField(null=True)),
                ("candidates", models.JSONField(default=list)),
                ("about", models.CharField(blank=True, max_length=64)),
                ("looked_up", models.JSONField(default=dict)),
                ("fallback", models.JSONField(null=True)),
                ("retries", models.PositiveSmallIntegerField(default=0)),
                ("model_says", models.TextField(blank=True)),
                ("writing", models.TextField(blank=True)),
                ("is_kept_from_model", models.BooleanField(default=False)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="agent.conversation"
                    ),
                ),
                (
                    "follows",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="agent.turn"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("command", models.PositiveSmallIntegerField(null=True)),
                ("tool", models.CharField(max_length=64)),
                ("arguments", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("result", models.JSONField(null=True)),
                ("problem", models.TextField(blank=True)),
                (
                    "action",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="approvals.action"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="agent.turn"),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="agent.turn"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("reply", models.JSONField()),
                ("steps", models.JSONField(default=dict)),
                ("errors", models.JSONField(default=dict)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="agent.turn"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("calls", models.PositiveIntegerField(default=0)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("model", "Use the model, and the built-in planner when the model is down or over budget"),
                            ("model_only", "Use the model, and do nothing when it is down or over budget"),
                            ("built_in", "Use the built-in planner, and send none of the shop's text to a model"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("shop",), name="one_preference_per_shop")],
            },
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(fields=("conversation", "number"), name="turn_number_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("turn", "number"), name="step_number_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("request", "command"), name="one_step_per_command"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("turn", "number"), name="round_number_is_unique"),
        ),
        migrations.AddConstraint(
            model_name="usage",
            constraint=models.UniqueConstraint(fields=("shop", "day"), name="one_usage_per_day"),
        ),
    ]
