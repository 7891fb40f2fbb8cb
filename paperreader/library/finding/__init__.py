"""Finding papers: the views that a list can show, and the indexes behind them."""
