"""The ACT-R architecture, with the paper's Controller module. It knows no game."""
