# Each camera pre-processes, detects, post-processes and classifies in one blocking loop.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 8
streams:
  - name: cameras
    model: efficientnet-b0-384
    count: 3
    fps: 25
    preprocess_ms: {mean: 6, sd: 1.5}
    postprocess_ms: 2
    cascade:
      - {model: densenet121-224, crops: {mean: 1.5}, batching: {max_batch: 4}}
