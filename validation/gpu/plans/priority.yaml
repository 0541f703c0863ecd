# Cameras beside an urgent stream, under MPS.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 10
sharing: mps
streams:
  - {name: urgent, model: densenet121-224, fps: 60, priority: high, slo: {p99_ms: 6}}
  - {name: cameras, model: efficientnet-b0-384, fps: 30, slo: {p99_ms: 25}}
