"""Ways into a shop for people who are not signed in."""
