version: 1
device: h100-8sm
sharing: time-slicing
warmup_s: 0.5
duration_s: 5
gpu: {sm_limit: 8}
models:
  resnet18-224:
    torch: resnet18
    input_shape: [3, 224, 224]
    copies: false
  mobilenetv2-512:
    torch: mobilenet_v2
    input_shape: [3, 512, 512]
    copies: false
streams:
- name: batched
  model: resnet18-224
  count: 5
  fps: [161.455, 154.4, 162.201, 146.564, 153.804]
  phase_ms: [2.849, 5.799, 1.295, 5.356, 1.891]
  batching: {max_batch: 8, max_wait_ms: 2}
- name: other
  model: mobilenetv2-512
  count: 1
  fps: [115.671]
  phase_ms: [8.028]
