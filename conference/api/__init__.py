"""The REST interface to conferences, documents, referees and reviews."""
