version: 1
device: h100-8sm
sharing: single-process
warmup_s: 0.5
duration_s: 5
gpu: {sm_limit: 8}
models:
  mobilenetv2-512:
    torch: mobilenet_v2
    input_shape: [3, 512, 512]
    copies: false
streams:
- name: cams
  model: mobilenetv2-512
  count: 4
  fps: [57.459, 53.554, 58.677, 59.275]
  phase_ms: [16.428, 11.291, 14.22, 1.29]
