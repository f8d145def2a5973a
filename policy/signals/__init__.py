"""Pure checks that can only tighten a verdict."""
