version: 1
device: ../../h100-8sm-calibrated/profile.yaml
sharing: single-process
warmup_s: 0.5
duration_s: 10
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
  model: densenet121-224
  count: 21
  fps: 30
  batching: {max_batch: 8, max_wait_ms: 4}
  slo: {p99_ms: 25}
