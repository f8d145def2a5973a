"""An offline stand-in for PayPal's REST API. See docs/simulator.md.

It imports nothing from the rest of Tillguard, so that one mistake cannot hide in both it and the client.
"""
