import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Head",
            fields=[
                ("shop_id", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("size", models.PositiveBigIntegerField(default=0)),
                (
                    "hash",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000", max_length=64
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RetiredKey",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("successor", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                ("shop_id", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("started_at", models.DateTimeField()),
                ("goal_size", models.PositiveBigIntegerField()),
                ("goal_head", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField(default=0)),
                (
                    "head",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000", max_length=64
                    ),
                ),
                ("is_done", models.BooleanField(default=False)),
                ("first_bad", models.PositiveBigIntegerField(null=True)),
                ("fault", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("shop_id", models.CharField(max_length=50)),
                ("seq", models.PositiveBigIntegerField()),
                ("at", models.DateTimeField()),
                ("type", models.CharField(max_length=64)),
                ("subject", models.CharField(blank=True, max_length=64)),
                ("person", models.CharField(blank=True, max_length=64)),
                ("decision", models.CharField(blank=True, max_length=16)),
                ("hundredths", models.BigIntegerField(null=True)),
                ("paypal_id", models.CharField(blank=True, max_length=64)),
                ("target_id", models.CharField(blank=True, max_length=64)),
                ("line", models.TextField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["shop_id", "subject", "seq"], name="entry_by_subject"),
                    models.Index(fields=["shop_id", "at", "seq"], name="entry_by_at"),
                    models.Index(fields=["shop_id", "type", "seq"], name="entry_by_type"),
                    models.Index(fields=["shop_id", "person", "seq"], name="entry_by_person"),
                    models.Index(fields=["shop_id", "decision", "seq"], name="entry_by_decision"),
                    models.Index(fields=["shop_id", "hundredths", "seq"], name="entry_by_hundredths"),
                    models.Index(fields=["shop_id", "paypal_id", "seq"], name="entry_by_paypal_id"),
                    models.Index(fields=["shop_id", "target_id", "seq"], name="entry_by_target_id"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("shop_id", "seq"), name="entry_seq_is_unique_per_shop")
                ],
            },
        ),
        migrations.CreateModel(
            name="PersonalText",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("text", models.TextField()),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="texts", to="audit.entry"
                    ),
                ),
            ],
        ),
    ]
