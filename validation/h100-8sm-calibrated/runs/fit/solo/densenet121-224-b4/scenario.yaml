version: 1
device: ../../../../profile.yaml
sharing: time-slicing
warmup_s: 0.5
duration_s: 0.7
gpu: {sm_limit: 8}
models:
  densenet121-224:
    torch: densenet121
    input_shape: [3, 224, 224]
  efficientnet-b0-384:
    torch: efficientnet_b0
    input_shape: [3, 384, 384]
streams:
- name: loop
  model: densenet121-224
  count: 4
  fps: max
  batching: {max_batch: 4, max_wait_ms: 1000}
