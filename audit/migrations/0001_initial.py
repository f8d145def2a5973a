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
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("shop_id", models.CharField(max_length=50)),
                ("seq", models.PositiveBigIntegerField()),
                ("at", models.DateTimeField()),
                ("type", models.CharField(max_length=64)),
                ("subject", models.CharField(blank=True, max_length=64)),
                ("line", models.TextField()),
            ],
            options={
                "indexes": [models.Index(fields=["shop_id", "subject", "seq"], name="entry_by_subject")],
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
