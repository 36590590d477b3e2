"""The papers' experiments. Each name in `PAPERS` is a module here with `run() -> Reproduction`."""

PAPERS = ("braking", "rbf", "immune", "landing", "rmlp")
