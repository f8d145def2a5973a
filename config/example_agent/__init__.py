"""The demo's example agent. Read `buyer.py` to write your own; the rest is scenery."""
