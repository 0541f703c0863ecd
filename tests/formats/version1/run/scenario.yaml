device: ../profile.yaml
warmup_s: 0
duration_s: 0.1
streams:
  - {name: door, model: detector, fps: 40, queue: {size: 0}, infer_every: 2}
