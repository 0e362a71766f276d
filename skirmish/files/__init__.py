"""Files of either game: their text, their trees, edits that keep comments, and the forms that check them."""
