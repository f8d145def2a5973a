import django.db.models.deletion
from django.db import migrations, models

import paypal_gateway.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("merchants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "environment",
                    models.CharField(
                        choices=[("simulator", "Simulator"), ("sandbox", "Sandbox"), ("live", "Live")], max_length=16
                    ),
                ),
                ("client_id", models.CharField(max_length=200)),
                ("sealed_secret", models.TextField()),
                ("is_active", models.BooleanField(default=True)),
                ("can_read_disputes", models.BooleanField(default=True)),
                (
                    "webhook_key",
                    models.CharField(default=paypal_gateway.models.new_webhook_key, max_length=64, unique=True),
                ),
                ("webhook_id", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cursor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "feed",
                    models.CharField(
                        choices=[
                            ("history", "History"),
                            ("transactions", "Transactions"),
                            ("disputes", "Disputes"),
                            ("events", "Events"),
                        ],
                        max_length=16,
                    ),
                ),
                ("read_to", models.DateTimeField()),
                ("has_caught_up", models.BooleanField(default=False)),
                ("next_query", models.JSONField(default=dict)),
                ("pass_began_at", models.DateTimeField()),
                ("problem", models.JSONField(null=True)),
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
            name="Dispute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("capture_id", models.CharField(max_length=64)),
                ("reason", models.CharField(blank=True, max_length=64)),
                ("respond_by", models.DateTimeField(null=True)),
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("event_id", models.CharField(max_length=100)),
                ("transmission_id", models.CharField(blank=True, max_length=100)),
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
            name="HeldDelivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("signature", models.JSONField()),
                ("body", models.BinaryField()),
                ("expires_at", models.DateTimeField()),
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("invoice_id", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("approval_url", models.TextField(blank=True)),
                ("capture_id", models.CharField(blank=True, max_length=64)),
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("order_id", models.CharField(blank=True, max_length=64)),
                ("invoice_id", models.TextField(blank=True)),
                ("custom_id", models.TextField(blank=True)),
                ("fee_minor", models.BigIntegerField(default=0)),
                ("payer_name", models.TextField(blank=True)),
                ("payer_email", models.TextField(blank=True)),
                ("payer_phone", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("items", models.JSONField(default=list)),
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Refund",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("capture_id", models.CharField(max_length=64)),
                ("invoice_id", models.TextField(blank=True)),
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SearchTerm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=100)),
                ("spelling", models.CharField(blank=True, max_length=100)),
                (
                    "payment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="paypal_gateway.payment",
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
        migrations.AddConstraint(
            model_name="connection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)), fields=("shop",), name="one_active_connection"
            ),
        ),
        migrations.AddConstraint(
            model_name="connection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)),
                fields=("environment", "client_id"),
                name="one_shop_per_paypal_app",
            ),
        ),
        migrations.AddConstraint(
            model_name="connection",
            constraint=models.CheckConstraint(
                condition=models.Q(("webhook_id", "WEBHOOK_ID"), _negated=True), name="webhook_id_is_not_the_mock"
            ),
        ),
        migrations.AddConstraint(
            model_name="cursor",
            constraint=models.UniqueConstraint(fields=("connection", "feed"), name="one_cursor_per_feed"),
        ),
        migrations.AddIndex(
            model_name="dispute",
            index=models.Index(fields=["connection", "capture_id"], name="dispute_by_capture"),
        ),
        migrations.AddConstraint(
            model_name="dispute",
            constraint=models.UniqueConstraint(fields=("connection", "paypal_id"), name="one_dispute_per_paypal_id"),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(fields=("connection", "event_id"), name="one_event_per_id"),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(
                condition=models.Q(("transmission_id", ""), _negated=True),
                fields=("connection", "transmission_id"),
                name="one_event_per_transmission",
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(fields=["connection", "status", "created_at"], name="order_by_status"),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(fields=("connection", "paypal_id"), name="one_order_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["connection", "-created_at"], name="payment_by_time"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["connection", "status", "created_at"], name="payment_by_status"),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(fields=("connection", "paypal_id"), name="one_payment_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="refund",
            index=models.Index(fields=["connection", "capture_id"], name="refund_by_capture"),
        ),
        migrations.AddIndex(
            model_name="refund",
            index=models.Index(fields=["connection", "status", "created_at"], name="refund_by_status"),
        ),
        migrations.AddConstraint(
            model_name="refund",
            constraint=models.UniqueConstraint(fields=("connection", "paypal_id"), name="one_refund_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="searchterm",
            index=models.Index(fields=["shop", "key", "spelling", "payment"], name="payment_by_term"),
        ),
        migrations.AddConstraint(
            model_name="searchterm",
            constraint=models.UniqueConstraint(fields=("payment", "shop", "key", "spelling"), name="one_of_each_term"),
        ),
    ]
