version: 1
device: ../../../profile.yaml
sharing: mps
warmup_s: 0.5
duration_s: 4
gpu: {sm_limit: 8}
models:
  densenet121-224:
    torch: densenet121
    input_shape: [3, 224, 224]
  efficientnet-b0-384:
    torch: efficientnet_b0
    input_shape: [3, 384, 384]
streams:
- name: batched
  model: densenet121-224
  count: 6
  fps: 26.2
  batching: {max_batch: 4, max_wait_ms: 3.5}
- {name: other, model: efficientnet-b0-384, count: 1, fps: 64.74}
