"""Live learning: its pace, its share of the frame, editing, undo and rewind."""
