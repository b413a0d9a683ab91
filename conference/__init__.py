"""Accounts, conferences, documents, referees and their reviews."""
