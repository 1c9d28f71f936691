"""Draws the starter wardrobe as fashion flats: `python -m scripts.draw_wardrobe [id ...]`."""
