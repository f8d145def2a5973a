"""Every column that can hold text, and what erasure does about it."""

from pathlib import Path

from django.apps import apps
from django.db import models

_FREE = (models.CharField, models.TextField, models.JSONField, models.BinaryField)


def text_columns():
    """One with choices can hold nothing else."""
    return {
        (model._meta.db_table, field.column)
        for model in apps.get_models()
        for field in model._meta.fields
        if isinstance(field, _FREE) and not field.choices
    }


def classified():
    lines = Path(__file__).with_name("columns.tsv").read_text().splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {(table, column): verdict for table, verdict, columns in rows for column in columns.split()}
