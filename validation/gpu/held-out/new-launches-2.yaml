device: h100-8sm
gpu: {sm_limit: 8}
models:
  resnext50-512: {torch: resnext50_32x4d, input_shape: [3, 512, 512], cuda_graph: false}
  googlenet-384: {torch: googlenet, input_shape: [3, 384, 384], cuda_graph: false}
streams:
  - {name: a, model: resnext50-512, fps: 30}
  - {name: b, model: googlenet-384, fps: 30}
