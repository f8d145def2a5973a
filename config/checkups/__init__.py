"""What `tillguard doctor` looks at. Whatever needs a secret is tried by the running role that holds it."""
