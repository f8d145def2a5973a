"""Connecting a shop to PayPal: `web` takes the credentials, and the executor tests them and makes the change."""
