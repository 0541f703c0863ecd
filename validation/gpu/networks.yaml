# Two networks that no bundled profile has seen, on 8 SMs of an H100.
device: ../h100-8sm-calibrated/profile.yaml
gpu: {sm_limit: 8}
models:
  densenet121-224: {torch: densenet121, input_shape: [3, 224, 224]}
  efficientnet-b0-384: {torch: efficientnet_b0, input_shape: [3, 384, 384]}
streams:
  - {name: a, model: densenet121-224, fps: 30}
  - {name: b, model: efficientnet-b0-384, fps: 30}
