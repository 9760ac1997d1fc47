"""`aesop view`: the player with controls, and the server behind them."""
