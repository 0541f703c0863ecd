"""What runs on the GPU. Only workers import these modules, `spec` aside."""
