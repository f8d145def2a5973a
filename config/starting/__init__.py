"""A new shop: the first owner's link, open sign-up, and the checklist."""
