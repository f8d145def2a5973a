"""Talking to an OpenAI-compatible endpoint. It knows nothing of shops, and needs no Django."""
