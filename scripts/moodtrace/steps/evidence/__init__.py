"""How far an analysis's scores can be trusted."""
