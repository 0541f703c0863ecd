version: 1
device: h100-8sm
sharing: mps
warmup_s: 0.5
duration_s: 1.2
gpu: {sm_limit: 8}
models:
  resnext50-512:
    torch: resnext50_32x4d
    input_shape: [3, 512, 512]
    cuda_graph: false
  googlenet-384:
    torch: googlenet
    input_shape: [3, 384, 384]
    cuda_graph: false
streams:
- {name: loop, model: googlenet-384, count: 2, fps: max}
