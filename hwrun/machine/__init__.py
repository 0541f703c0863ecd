"""What the machine is and what its sensors read. Nothing here changes its state."""
