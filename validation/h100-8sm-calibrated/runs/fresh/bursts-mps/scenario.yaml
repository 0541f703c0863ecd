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
- {name: steady, model: efficientnet-b0-384, count: 2, fps: 48.55}
- {name: bursty, model: densenet121-224, count: 2, fps: 35.73, arrivals: poisson}
