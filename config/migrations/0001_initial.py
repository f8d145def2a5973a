import uuid

import django.db.models.deletion
from django.db import migrations, models

from merchants.migrating import FirstMigration


class Migration(FirstMigration):
    initial = True

    dependencies = [
        ("merchants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FirstRunLink",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("cluster", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("queue", models.CharField(max_length=16)),
                ("host", models.CharField(max_length=255)),
                ("good_until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="KeyMark",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Checklist",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="merchants.shop"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("shop",), name="one_checklist_per_shop")],
            },
        ),
    ]
