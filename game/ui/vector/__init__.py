"""Draws the views as shapes and text, for SVG and PDF."""
