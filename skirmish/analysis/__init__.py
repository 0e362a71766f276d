"""Questions about many rulings at once."""
