# A muxer with mixed rates and an offline camera, skipping, and a neighbour with an age limit.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 8
sharing: time-slicing
streams:
  - name: cameras
    model: efficientnet-b0-384
    count: 5
    fps: [30, 30, 25, 15, 0]
    muxer: {batch_size: 5, timeout_ms: 20}
    batching: {max_batch: 4}
    infer_every: 2
    pipelined: true
    postprocess_ms: 1
    cascade:
      - {model: densenet121-224, crops: {mean: 2}, batching: {max_batch: 8}}
  - {name: requests, model: densenet121-224, fps: 80, arrivals: poisson, max_age_ms: 10, preprocess_ms: 2}
