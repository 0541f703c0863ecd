"""The SimPy side of the model: cameras, queues, batchers and CPU cores."""
