# One batcher for every camera.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 10
sharing: single-process
streams:
  - name: cameras
    model: densenet121-224
    fps: 30
    batching: {max_batch: 8, max_wait_ms: 4}
    slo: {p99_ms: 25}
