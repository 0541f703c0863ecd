"""The parts of `calibrate.fit`: what the runs hold, what is unknown, and the solver."""
