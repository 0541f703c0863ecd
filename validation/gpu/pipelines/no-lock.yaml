# Threads with no interpreter lock, whose CPU work would not fit on one core.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 8
sharing: single-process
cpu: {interpreter_lock: false}
streams:
  - name: cameras
    model: efficientnet-b0-384
    count: 4
    fps: 20
    preprocess_ms: 12
    postprocess_ms: 4
    cascade:
      - {model: densenet121-224, crops: 1}
