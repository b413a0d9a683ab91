"""Find what a chair may want to look into. Each finding is a hint with its evidence."""
