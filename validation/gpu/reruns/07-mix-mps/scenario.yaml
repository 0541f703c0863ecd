version: 1
device: h100-8sm
sharing: mps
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
  vit-b32-224:
    torch: vit_b_32
    input_shape: [3, 224, 224]
    copies: false
streams:
- name: a
  model: resnet18-224
  count: 1
  fps: [220.667]
  phase_ms: [2.091]
- name: b
  model: resnet50-640
  count: 2
  fps: [18.831, 20.667]
  phase_ms: [41.156, 36.395]
- {name: c, model: vit-b32-224, count: 2, trace: frames.csv.gz}
