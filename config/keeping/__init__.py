"""Keeping an installation: backups, restores, and the rotation of its keys."""
