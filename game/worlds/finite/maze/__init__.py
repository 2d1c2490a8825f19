"""The maze: its level, its transition table and its edits."""
