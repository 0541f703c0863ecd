version: 1
device: h100-8sm
sharing: time-slicing
warmup_s: 0.5
duration_s: 0.7
gpu: {sm_limit: 8}
models:
  convnext-tiny-320:
    torch: convnext_tiny
    input_shape: [3, 320, 320]
    cuda_graph: true
  squeezenet-1.1-640:
    torch: squeezenet1_1
    input_shape: [3, 640, 640]
    cuda_graph: true
streams:
- name: loop
  model: convnext-tiny-320
  count: 3
  fps: max
  batching: {max_batch: 3, max_wait_ms: 1000}
