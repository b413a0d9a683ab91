"""Computing and finding runs, making decisions on them, and moving a whole conference."""
