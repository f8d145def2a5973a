import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models

import paypal_gateway.models.connections
from merchants.migrating import FirstMigration


class Migration(FirstMigration):
    initial = True

    dependencies = [
        ("merchants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Book",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "environment",
                    models.CharField(
                        choices=[("simulator", "Simulator"), ("sandbox", "Sandbox"), ("live", "Live")], max_length=16
                    ),
                ),
                ("account", models.CharField(max_length=200)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BalanceReading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("amounts", models.JSONField()),
                ("read_at", models.DateTimeField()),
                ("is_latest", models.BooleanField(default=False)),
                ("is_in_doubt", models.BooleanField(default=False)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="paypal_gateway.book",
                    ),
                ),
            ],
        ),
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
                    models.CharField(
                        default=paypal_gateway.models.connections.new_webhook_key, max_length=64, unique=True
                    ),
                ),
                ("webhook_id", models.CharField(blank=True, max_length=64)),
                (
                    "web_store",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("woocommerce", "WooCommerce"),
                            ("shopify", "Shopify"),
                            ("salla", "Salla"),
                            ("zid", "Zid"),
                            ("wix", "Wix"),
                            ("magento", "Magento"),
                            ("opencart", "OpenCart"),
                            ("prestashop", "PrestaShop"),
                            ("other", "Another web store"),
                            ("none", "None: we send payment links and invoices"),
                        ],
                        max_length=16,
                    ),
                ),
                ("features", models.JSONField(default=dict)),
                ("tested_at", models.DateTimeField(null=True)),
                ("problem", models.JSONField(null=True)),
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
            name="BookSource",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.book"
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
                (
                    "connection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.connection"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AccountBalance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("available_minor", models.BigIntegerField(null=True)),
                ("withheld_minor", models.BigIntegerField(default=0)),
                ("as_of", models.DateTimeField()),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.connection"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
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
                            ("invoices", "Invoices"),
                            ("products", "Products"),
                            ("plans", "Plans"),
                            ("balances", "Balances"),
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
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("capture_id", models.CharField(max_length=64)),
                ("reason", models.CharField(blank=True, max_length=64)),
                ("stage", models.CharField(blank=True, max_length=64)),
                ("state", models.CharField(blank=True, max_length=64)),
                ("respond_by", models.DateTimeField(null=True)),
                ("updated_at", models.DateTimeField(null=True)),
                ("buyer_name", models.TextField(blank=True)),
                ("messages", models.JSONField(default=list)),
                ("offers", models.JSONField(default=list)),
                ("evidence", models.JSONField(default=list)),
                ("requested_evidence", models.JSONField(default=list)),
                ("allowed_actions", models.JSONField(default=list)),
                ("claim_types", models.JSONField(default=list)),
                ("offer_types", models.JSONField(default=list)),
                ("buyer_asks_minor", models.BigIntegerField(default=0)),
                ("outcome", models.CharField(blank=True, max_length=64)),
                ("refunded_minor", models.BigIntegerField(null=True)),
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
            name="ErasureMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("buyer", "Buyer"),
                            ("receiver", "Receiver"),
                            ("record", "Record"),
                            ("mention", "Mention"),
                        ],
                        max_length=16,
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("alias", models.CharField(max_length=64)),
                ("customer", models.CharField(max_length=64)),
                ("at", models.DateTimeField()),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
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
            name="Invoice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("reference", models.CharField(blank=True, db_index=True, max_length=36)),
                ("number", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("recipient", models.TextField(blank=True)),
                ("recipient_name", models.TextField(blank=True)),
                ("payer_url", models.TextField(blank=True)),
                ("due_date", models.DateField(null=True)),
                ("due_minor", models.BigIntegerField(default=0)),
                ("paid_minor", models.BigIntegerField(default=0)),
                ("refunded_minor", models.BigIntegerField(default=0)),
                ("capture_ids", models.JSONField(default=list)),
                ("last_sent_at", models.DateTimeField(null=True)),
                ("first_sent_at", models.DateTimeField(null=True)),
                ("reminded_at", models.DateTimeField(null=True)),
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
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("invoice_id", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("approval_url", models.TextField(blank=True)),
                ("capture_id", models.CharField(blank=True, max_length=64)),
                ("payer_id", models.CharField(blank=True, max_length=64)),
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
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("order_id", models.CharField(blank=True, max_length=64)),
                ("subscription_id", models.CharField(blank=True, max_length=64)),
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
            name="Payout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField(null=True)),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("reference", models.CharField(blank=True, db_index=True, max_length=36)),
                ("sender_batch_id", models.TextField(blank=True)),
                ("has_all_items", models.BooleanField(default=False)),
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
            name="PayoutItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("position", models.PositiveIntegerField(null=True)),
                ("receiver", models.TextField()),
                ("note", models.TextField(blank=True)),
                ("transaction_id", models.CharField(blank=True, db_index=True, max_length=64)),
                ("error", models.CharField(blank=True, max_length=64)),
                ("fee_minor", models.BigIntegerField(default=0)),
                ("processed_at", models.DateTimeField(null=True)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="paypal_gateway.connection"
                    ),
                ),
                (
                    "payout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="items", to="paypal_gateway.payout"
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
            name="Plan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField(null=True)),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("reference", models.CharField(blank=True, db_index=True, max_length=36)),
                ("product_id", models.CharField(blank=True, max_length=64)),
                ("name", models.TextField()),
                ("interval", models.CharField(blank=True, max_length=64)),
                ("interval_count", models.PositiveIntegerField(default=1)),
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
            name="Product",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("reference", models.CharField(blank=True, db_index=True, max_length=36)),
                ("name", models.TextField()),
                ("type", models.CharField(blank=True, max_length=64)),
                ("description", models.TextField(blank=True)),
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
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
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
                ("paid_at", models.DateTimeField()),
                (
                    "payment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms",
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
        migrations.CreateModel(
            name="Shipment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("trackers", models.JSONField(default=list)),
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
            name="Subscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("status", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField()),
                ("is_from_search", models.BooleanField(default=False)),
                ("doubted_status", models.CharField(blank=True, max_length=64)),
                ("reference", models.CharField(blank=True, db_index=True, max_length=36)),
                ("plan_id", models.CharField(blank=True, max_length=64)),
                ("subscriber_name", models.TextField(blank=True)),
                ("subscriber_email", models.TextField(blank=True)),
                ("approval_url", models.TextField(blank=True)),
                ("next_billing_at", models.DateTimeField(null=True)),
                ("last_paid_at", models.DateTimeField(null=True)),
                ("failed_payments", models.PositiveIntegerField(default=0)),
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
            name="Transaction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paypal_id", models.CharField(max_length=64)),
                ("code", models.CharField(max_length=16)),
                ("status", models.CharField(max_length=1)),
                ("at", models.DateTimeField()),
                ("currency", models.CharField(max_length=3)),
                ("gross_minor", models.BigIntegerField()),
                ("fee_minor", models.BigIntegerField()),
                ("reference_id", models.CharField(blank=True, max_length=64)),
                ("invoice_id", models.TextField(blank=True)),
                ("payee", models.TextField(blank=True)),
                ("read_at", models.DateTimeField()),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="paypal_gateway.book",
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
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "environment",
                    models.CharField(
                        choices=[("simulator", "Simulator"), ("sandbox", "Sandbox"), ("live", "Live")], max_length=16
                    ),
                ),
                ("client_id", models.CharField(blank=True, max_length=200)),
                ("sealed_secret", models.TextField(blank=True)),
                (
                    "web_store",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("woocommerce", "WooCommerce"),
                            ("shopify", "Shopify"),
                            ("salla", "Salla"),
                            ("zid", "Zid"),
                            ("wix", "Wix"),
                            ("magento", "Magento"),
                            ("opencart", "OpenCart"),
                            ("prestashop", "PrestaShop"),
                            ("other", "Another web store"),
                            ("none", "None: we send payment links and invoices"),
                        ],
                        max_length=16,
                    ),
                ),
                ("problem", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
        migrations.AddConstraint(
            model_name="book",
            constraint=models.UniqueConstraint(fields=("shop", "environment", "account"), name="one_book_per_account"),
        ),
        migrations.AddConstraint(
            model_name="balancereading",
            constraint=models.UniqueConstraint(fields=("book", "at", "is_latest"), name="one_reading_per_moment"),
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
            model_name="accountbalance",
            constraint=models.UniqueConstraint(
                fields=("paypal_id", "connection"), name="one_accountbalance_per_paypal_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="cursor",
            constraint=models.UniqueConstraint(fields=("connection", "feed"), name="one_cursor_per_feed"),
        ),
        migrations.AddIndex(
            model_name="dispute",
            index=models.Index(fields=["capture_id", "connection"], name="dispute_by_capture"),
        ),
        migrations.AddConstraint(
            model_name="dispute",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_dispute_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="erasuremark",
            index=models.Index(fields=["shop", "customer"], name="erasure_mark_by_customer"),
        ),
        migrations.AddConstraint(
            model_name="erasuremark",
            constraint=models.UniqueConstraint(fields=("shop", "key", "kind"), name="one_erasure_mark_per_key"),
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
            model_name="invoice",
            index=models.Index(fields=["connection", "status", "created_at"], name="invoice_by_status"),
        ),
        migrations.AddConstraint(
            model_name="invoice",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_invoice_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(fields=["connection", "status", "created_at"], name="order_by_status"),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_order_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["connection", "-created_at"], name="payment_by_time"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["connection", "status", "created_at"], name="payment_by_status"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["connection", "subscription_id"], name="payment_by_subscription"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["order_id"], name="payment_by_order"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(
                models.F("connection"), django.db.models.functions.text.Lower("payer_email"), name="payment_by_buyer"
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_payment_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="payout",
            index=models.Index(fields=["connection", "-created_at"], name="payout_by_time"),
        ),
        migrations.AddConstraint(
            model_name="payout",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_payout_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="payoutitem",
            index=models.Index(fields=["connection", "status", "created_at"], name="payout_item_by_status"),
        ),
        migrations.AddConstraint(
            model_name="payoutitem",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_payoutitem_per_paypal_id"),
        ),
        migrations.AddConstraint(
            model_name="plan",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_plan_per_paypal_id"),
        ),
        migrations.AddConstraint(
            model_name="product",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_product_per_paypal_id"),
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
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_refund_per_paypal_id"),
        ),
        migrations.AddIndex(
            model_name="searchterm",
            index=models.Index(fields=["shop", "key", "spelling", "paid_at", "payment"], name="payment_by_term"),
        ),
        migrations.AddConstraint(
            model_name="searchterm",
            constraint=models.UniqueConstraint(fields=("payment", "shop", "key", "spelling"), name="one_of_each_term"),
        ),
        migrations.AddConstraint(
            model_name="shipment",
            constraint=models.UniqueConstraint(fields=("paypal_id", "connection"), name="one_shipment_per_paypal_id"),
        ),
        migrations.AddConstraint(
            model_name="subscription",
            constraint=models.UniqueConstraint(
                fields=("paypal_id", "connection"), name="one_subscription_per_paypal_id"
            ),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(fields=["book", "at", "id"], name="transaction_by_time"),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(fields=["book", "reference_id"], name="transaction_by_reference"),
        ),
        migrations.AddIndex(
            model_name="transaction",
            index=models.Index(
                condition=models.Q(("status", "P")), fields=["book", "read_at"], name="transaction_pending"
            ),
        ),
        migrations.AddConstraint(
            model_name="transaction",
            constraint=models.UniqueConstraint(
                fields=("book", "paypal_id", "code", "currency"), name="one_row_per_transaction"
            ),
        ),
        migrations.AddConstraint(
            model_name="transaction",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["S", "P", "V"])), name="transaction_was_not_denied"
            ),
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(fields=("shop",), name="one_trial_per_shop"),
        ),
    ]
