"""The commands that run studies, and write figures with the tables behind them."""
