"""Pages. A view reads through the policy, parses with a form, and calls one service."""
