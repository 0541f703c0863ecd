version: 1
device: ../../h100-8sm-calibrated/profile.yaml
sharing: time-slicing
warmup_s: 0.5
duration_s: 8
gpu: {sm_limit: 8}
cpu: {cores: 2}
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
  count: 4
  fps: 20
  preprocess_ms: 12
  cascade:
  - {model: densenet121-224, crops: 1}
