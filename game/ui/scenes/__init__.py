"""Screens and dialogs. A scene composes widgets and views, and holds no rules."""
