"""How far a score can be trusted, and what it would be worth."""
