import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import approvals.models.actions
from merchants.migrating import FirstMigration


class Migration(FirstMigration):
    initial = True

    dependencies = [
        ("merchants", "0001_initial"),
        ("paypal_gateway", "0001_initial"),
        ("policy", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Action",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("tool", models.CharField(max_length=64)),
                ("arguments", models.JSONField()),
                ("digest_key", models.CharField(default=approvals.models.actions.new_digest_key, max_length=32)),
                ("terms_hash", models.CharField(max_length=64)),
                (
                    "channel",
                    models.CharField(
                        choices=[("api", "Api"), ("form", "Form"), ("chat", "Chat"), ("system", "System")],
                        max_length=16,
                    ),
                ),
                ("idempotency_key", models.CharField(max_length=255)),
                ("words", models.TextField(blank=True)),
                (
                    "provenance",
                    models.CharField(
                        choices=[("own_words", "Own Words"), ("traced", "Traced"), ("untraced", "Untraced")],
                        max_length=16,
                    ),
                ),
                ("sources", models.JSONField(default=dict)),
                ("source_warnings", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("decision", models.CharField(blank=True, max_length=16)),
                ("reasons", models.JSONField(default=list)),
                ("checks", models.JSONField(default=dict)),
                ("warnings", models.JSONField(default=list)),
                ("approver_role", models.CharField(default="manager", max_length=16)),
                ("approvals_needed", models.PositiveSmallIntegerField(default=0)),
                ("observations", models.JSONField(default=list)),
                ("looked_up", models.BooleanField(default=False)),
                ("grant", models.JSONField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("awaiting_confirmation", "Waiting for confirmation"),
                            ("pending_approval", "Waiting for approval"),
                            ("awaiting_release", "Waiting for release"),
                            ("queued", "Queued"),
                            ("executing", "Sending"),
                            ("uncertain", "Outcome not known yet"),
                            ("submitted", "Pending at PayPal"),
                            ("succeeded", "Done"),
                            ("failed", "Failed"),
                            ("reversed", "Reversed"),
                            ("denied", "Denied"),
                            ("rejected", "Rejected"),
                            ("cancelled", "Cancelled"),
                            ("expired", "Expired"),
                        ],
                        default="checking",
                        max_length=32,
                    ),
                ),
                ("moved_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("moved_seq", models.PositiveBigIntegerField(default=0)),
                ("expires_at", models.DateTimeField()),
                ("claim", models.UUIDField(null=True)),
                ("notice", models.JSONField(null=True)),
                ("paypal_id", models.CharField(blank=True, max_length=64)),
                ("result", models.JSONField(null=True)),
                ("settled_by_hand", models.BooleanField(default=False)),
                ("dismissed", models.BooleanField(default=False)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.connection"
                    ),
                ),
                (
                    "mandate_version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="policy.policyversion",
                    ),
                ),
                (
                    "policy_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="policy.policyversion"
                    ),
                ),
                (
                    "requester",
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
                (
                    "stands_for",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Movement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("effect", models.CharField(blank=True, max_length=16)),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("capture_id", models.CharField(blank=True, max_length=64)),
                ("payee", models.CharField(blank=True, max_length=127)),
                ("invoice_key", models.CharField(blank=True, max_length=255)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("facts", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("reserved", "Reserved"),
                            ("sent", "Sent"),
                            ("void", "Void"),
                        ],
                        max_length=16,
                    ),
                ),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="movements", to="approvals.action"
                    ),
                ),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.connection"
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
            name="Offer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("note", models.TextField(blank=True)),
                ("circumstances", models.CharField(max_length=64)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="offers", to="approvals.action"
                    ),
                ),
                (
                    "delegation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="merchants.delegation",
                    ),
                ),
                (
                    "offerer",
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
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answer", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="questions", to="approvals.action"
                    ),
                ),
                (
                    "asker",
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
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Restore",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("backup_at", models.DateTimeField()),
                ("restored_at", models.DateTimeField()),
                ("reviewed_at", models.DateTimeField(null=True)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("time_zone", models.CharField(max_length=64)),
                ("items", models.JSONField()),
                ("failed_checks", models.JSONField()),
                ("of_the_policy", models.JSONField(default=list)),
                ("of_the_mandate", models.JSONField(default=list)),
                ("unusual", models.JSONField()),
                ("replaces", models.JSONField(default=list)),
                ("decision", models.CharField(max_length=16)),
                ("approver_role", models.CharField(max_length=16)),
                ("approvals_needed", models.PositiveSmallIntegerField()),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rulings", to="approvals.action"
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
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Signoff",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("confirmed", "Confirmed"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("released", "Released"),
                            ("cancelled", "Cancelled"),
                            ("settled", "Settled"),
                            ("resent", "Resent"),
                            ("dismissed", "Dismissed"),
                        ],
                        max_length=16,
                    ),
                ),
                ("terms_hash", models.CharField(max_length=64)),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("stands", models.BooleanField(default=True)),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="signoffs", to="approvals.action"
                    ),
                ),
                (
                    "delegation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="merchants.delegation",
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
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("instruction", models.TextField()),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_withdrawn", models.BooleanField(default=False)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.agent"
                    ),
                ),
                (
                    "issued_by",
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
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("sha256", models.CharField(max_length=64)),
                ("content_type", models.CharField(max_length=32)),
                ("size", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("content", models.BinaryField()),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
                (
                    "uploader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="attachments", to="approvals.action"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="approvals.upload"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Wallet",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("category", models.SlugField()),
                ("merchant_category_code", models.CharField(blank=True, max_length=4)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("starting", "Starting"),
                            ("awaiting_holder", "Awaiting Holder"),
                            ("linked", "Linked"),
                            ("failed", "Failed"),
                            ("unlinked", "Unlinked"),
                        ],
                        default="starting",
                        max_length=16,
                    ),
                ),
                ("problem", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("setup_token", models.CharField(blank=True, max_length=64)),
                ("approval_url", models.TextField(blank=True)),
                ("vault_id", models.CharField(blank=True, max_length=64)),
                ("payer_id", models.CharField(blank=True, max_length=64)),
                ("payer_email", models.TextField(blank=True)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.connection"
                    ),
                ),
                (
                    "holder",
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
        ),
        migrations.CreateModel(
            name="CartScore",
            fields=[
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="cart_score",
                        serialize=False,
                        to="approvals.action",
                    ),
                ),
                ("score", models.PositiveSmallIntegerField(null=True)),
                ("is_overdue", models.BooleanField(default=False)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dispatch",
            fields=[
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="dispatch",
                        serialize=False,
                        to="approvals.action",
                    ),
                ),
                ("request", models.JSONField()),
                ("seal", models.CharField(max_length=64)),
                ("first_sent_at", models.DateTimeField()),
                ("sends", models.PositiveIntegerField(default=1)),
                ("was_refused", models.BooleanField(default=False)),
                ("is_held", models.BooleanField(default=False)),
                ("resend_asked", models.BooleanField(default=False)),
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
            name="Holdover",
            fields=[
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="approvals.action",
                    ),
                ),
                ("since", models.DateTimeField()),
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
            name="Succession",
            fields=[
                (
                    "earlier",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="followed_by",
                        serialize=False,
                        to="approvals.action",
                    ),
                ),
                (
                    "later",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="follows", to="approvals.action"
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
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["shop", "-created_at"], name="action_by_time"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["requester", "moved_seq"], name="action_by_move"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["state", "shop", "moved_at"], name="action_by_state"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["shop", "tool", "created_at"], name="action_by_tool"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(
                condition=models.Q(("dismissed", False), ("notice__isnull", False)),
                fields=["state", "shop"],
                name="action_with_a_notice",
            ),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["shop", "paypal_id"], name="action_by_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(
                condition=models.Q(("settled_by_hand", True)), fields=["moved_at"], name="action_settled_by_hand"
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.UniqueConstraint(
                fields=("requester", "channel", "idempotency_key"), name="one_action_per_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="action",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "state__in",
                        [
                            "checking",
                            "awaiting_confirmation",
                            "pending_approval",
                            "awaiting_release",
                            "queued",
                            "executing",
                            "uncertain",
                            "submitted",
                            "succeeded",
                            "failed",
                            "reversed",
                            "denied",
                            "rejected",
                            "cancelled",
                            "expired",
                        ],
                    )
                ),
                name="action_state_is_known",
            ),
        ),
        migrations.AddIndex(
            model_name="movement",
            index=models.Index(fields=["connection", "capture_id"], name="movement_by_payment"),
        ),
        migrations.AddIndex(
            model_name="movement",
            index=models.Index(
                condition=models.Q(("payee", ""), _negated=True), fields=["shop", "payee"], name="movement_by_payee"
            ),
        ),
        migrations.AddIndex(
            model_name="movement",
            index=models.Index(fields=["connection", "state", "sent_at"], name="movement_by_time"),
        ),
        migrations.AddConstraint(
            model_name="movement",
            constraint=models.CheckConstraint(condition=models.Q(("amount_minor__gt", 0)), name="movement_is_positive"),
        ),
        migrations.AddConstraint(
            model_name="movement",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "sent"), _negated=True), ("sent_at__isnull", False), _connector="OR"
                ),
                name="sent_movement_has_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="offer",
            constraint=models.CheckConstraint(condition=models.Q(("amount_minor__gt", 0)), name="offer_is_positive"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(
                condition=models.Q(("answered_at", None)), fields=("action",), name="one_open_question"
            ),
        ),
        migrations.AddConstraint(
            model_name="restore",
            constraint=models.UniqueConstraint(
                condition=models.Q(("reviewed_at", None)), fields=("shop",), name="one_open_restore"
            ),
        ),
        migrations.AddConstraint(
            model_name="signoff",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "approved"), ("stands", True)),
                fields=("action", "member"),
                name="one_approval_per_person",
            ),
        ),
        migrations.AddConstraint(
            model_name="upload",
            constraint=models.UniqueConstraint(fields=("shop", "sha256"), name="one_upload_per_digest"),
        ),
        migrations.AddConstraint(
            model_name="attachment",
            constraint=models.UniqueConstraint(fields=("action", "upload"), name="a_file_is_attached_once"),
        ),
        migrations.AddConstraint(
            model_name="wallet",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["starting", "awaiting_holder", "linked"])),
                fields=("connection",),
                name="one_live_wallet",
            ),
        ),
        migrations.AddConstraint(
            model_name="wallet",
            constraint=models.CheckConstraint(
                condition=models.Q(("state", "linked"), ("vault_id", ""), _negated=True),
                name="linked_wallet_is_in_the_vault",
            ),
        ),
        migrations.AddConstraint(
            model_name="cartscore",
            constraint=models.CheckConstraint(condition=models.Q(("score__lte", 100)), name="cart_score_is_out_of_100"),
        ),
    ]
