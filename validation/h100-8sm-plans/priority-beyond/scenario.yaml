version: 1
device: ../../h100-8sm-calibrated/profile.yaml
sharing: mps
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
- name: urgent
  model: densenet121-224
  fps: 60
  priority: high
  slo: {p99_ms: 6}
- name: cameras
  model: efficientnet-b0-384
  count: 12
  fps: 30
  slo: {p99_ms: 25}
