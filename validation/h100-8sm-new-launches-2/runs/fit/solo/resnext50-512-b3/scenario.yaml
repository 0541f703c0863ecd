version: 1
device: h100-8sm
sharing: time-slicing
warmup_s: 0.5
duration_s: 0.7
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
- name: loop
  model: resnext50-512
  count: 3
  fps: max
  batching: {max_batch: 3, max_wait_ms: 1000}
