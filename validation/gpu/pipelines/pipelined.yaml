# The same steps, overlapped.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 8
streams:
  - name: cameras
    model: efficientnet-b0-384
    count: 2
    fps: 40
    pipelined: true
    preprocess_ms: {min: 4, max: 8}
    postprocess_ms: 3
    cascade:
      - {model: densenet121-224, crops: 2, batching: {max_batch: 2}}
