"""Secrets that are shown once and stored only as a hash."""

import hashlib
import secrets


def new(prefix: str = "") -> tuple[str, str]:
    """Return a secret and its digest."""
    secret = prefix + secrets.token_urlsafe(32)
    return secret, digest(secret)


def digest(secret: str) -> str:
    # A fast hash is enough: 256 random bits cannot be guessed as a password can.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
