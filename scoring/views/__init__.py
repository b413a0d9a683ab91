"""Pages that show a ranking, or act on one."""
