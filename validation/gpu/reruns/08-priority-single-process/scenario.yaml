version: 1
device: h100-8sm
sharing: single-process
warmup_s: 0.5
duration_s: 5
gpu: {sm_limit: 8}
models:
  resnet18-224:
    torch: resnet18
    input_shape: [3, 224, 224]
    copies: false
  resnet50-640:
    torch: resnet50
    input_shape: [3, 640, 640]
    copies: false
streams:
- name: urgent
  model: resnet18-224
  count: 1
  fps: [357.354]
  phase_ms: [0.268]
  priority: high
- name: background
  model: resnet50-640
  count: 4
  fps: [13.663, 13.535, 13.546, 15.304]
  phase_ms: [9.921, 51.295, 46.824, 0.01]
