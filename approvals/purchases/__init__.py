"""What surrounds a purchase: the wallet, the owner's tasks, the holder's approval at PayPal, and undoing it."""
