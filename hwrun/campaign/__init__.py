"""The measurements that calibrate a board."""
