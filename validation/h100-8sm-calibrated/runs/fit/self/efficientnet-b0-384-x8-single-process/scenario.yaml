version: 1
device: ../../../../profile.yaml
sharing: single-process
warmup_s: 0.5
duration_s: 1.2
gpu: {sm_limit: 8}
models:
  densenet121-224:
    torch: densenet121
    input_shape: [3, 224, 224]
  efficientnet-b0-384:
    torch: efficientnet_b0
    input_shape: [3, 384, 384]
streams:
- {name: loop, model: efficientnet-b0-384, count: 8, fps: max}
