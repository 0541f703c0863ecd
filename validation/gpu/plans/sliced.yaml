# One process a camera.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 10
sharing: time-slicing
streams:
  - {name: cameras, model: densenet121-224, fps: 30, slo: {p99_ms: 20}}
