version: 1
device: h100-8sm
sharing: single-process
warmup_s: 0.5
duration_s: 5
gpu: {sm_limit: 8}
models:
  resnet50-640:
    torch: resnet50
    input_shape: [3, 640, 640]
    copies: false
  resnet101-224:
    torch: resnet101
    input_shape: [3, 224, 224]
    copies: false
streams:
- name: a
  model: resnet50-640
  count: 2
  fps: [68.136, 64.959]
  phase_ms: [0.564, 13.834]
  queue: {size: 1, drop: oldest}
- name: b
  model: resnet101-224
  count: 4
  fps: [49.926, 49.196, 54.214, 47.906]
  phase_ms: [13.379, 17.108, 6.085, 2.359]
  queue: {size: 1, drop: oldest}
