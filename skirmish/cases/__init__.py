"""Running a scenario's cases, comparing the rulings with what they expect, and bringing them up to date."""
