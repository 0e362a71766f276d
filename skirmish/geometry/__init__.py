"""Shapes, sight lines and routes. It knows no dice, and no rule of either game."""
