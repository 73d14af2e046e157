"""Trees as chains of IF-THEN rules."""
