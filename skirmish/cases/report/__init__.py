"""What `check` found: as text, JSON, JUnit XML and pictures."""
