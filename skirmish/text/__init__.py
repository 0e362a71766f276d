"""Rulings in the players' words. Ids are as the file has them, so whatever shows the words must escape them."""
