"""Rulings as text, JSON, sheets and pictures."""
