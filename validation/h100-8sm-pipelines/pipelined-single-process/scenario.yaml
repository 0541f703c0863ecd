version: 1
device: ../../h100-8sm-calibrated/profile.yaml
sharing: single-process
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
  count: 2
  fps: 40
  preprocess_ms: {min: 4, max: 8}
  postprocess_ms: 3
  pipelined: true
  cascade:
  - model: densenet121-224
    crops: 2
    batching: {max_batch: 2}
