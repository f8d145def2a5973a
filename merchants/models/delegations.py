"""Approvers who stand in for others."""
