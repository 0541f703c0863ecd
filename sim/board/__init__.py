"""The rest of the board: power modes, clocks, decoder and memory."""
