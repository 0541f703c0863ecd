version: 1
device: h100-8sm
sharing: single-process
warmup_s: 0.5
duration_s: 5
gpu: {sm_limit: 8}
models:
  resnet101-224:
    torch: resnet101
    input_shape: [3, 224, 224]
    copies: false
  resnet18-224:
    torch: resnet18
    input_shape: [3, 224, 224]
    copies: false
streams:
- {name: detect, model: resnet101-224, count: 5, fps: max, pause_ms: 7.3}
- {name: classify, model: resnet18-224, count: 2, fps: max, pause_ms: 7.1}
