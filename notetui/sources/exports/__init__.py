"""What other programs export. Each is a test for its shape, and a small mapping to records."""
