"""Pictures, as SVG that stands alone."""
