version: 1
device: ../../h100-8sm-calibrated/profile.yaml
sharing: time-slicing
warmup_s: 0.5
duration_s: 8
gpu: {sm_limit: 8}
models:
  densenet121-224:
    torch: densenet121
    input_shape: [3, 224, 224]
  efficientnet-b0-384:
    torch: efficientnet_b0
    input_shape: [3, 384, 384]
streams:
- name: cameras
  model: efficientnet-b0-384
  count: 5
  fps: [30, 30, 25, 15, 0]
  infer_every: 2
  batching: {max_batch: 4}
  muxer: {batch_size: 5, timeout_ms: 20}
  postprocess_ms: 1
  pipelined: true
  cascade:
  - model: densenet121-224
    crops: {mean: 2}
    batching: {max_batch: 8}
- {name: requests, model: densenet121-224, fps: 80, arrivals: poisson, max_age_ms: 10, preprocess_ms: 2}
