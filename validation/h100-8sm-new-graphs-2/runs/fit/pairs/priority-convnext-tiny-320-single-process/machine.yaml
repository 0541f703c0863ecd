version: 1
hardware: NVIDIA H100 80GB HBM3
sms: 8
cpu_cores: 16
memory_mb: 81079
driver: 580.178.04
cuda: '13.0'
pytorch: 2.11.0+cu130
gpu_mhz: {min: 1980, mean: 1980, max: 1980}
memory_mhz: {min: 2619, mean: 2619, max: 2619}
gpu_load_percent: {min: 53, mean: 77, max: 100}
temperature_c: {min: 41, mean: 41, max: 41}
power_w: {min: 139.2, mean: 141.6, max: 143.1}
throttled: []
other_users: []
engines: {convnext-tiny-320: pytorch, squeezenet-1.1-640: pytorch}
cuda_graphs: {convnext-tiny-320: true, squeezenet-1.1-640: true}
failed_captures: []
seed: 0
polling: spin
workers:
- streams: [urgent/0, background/0, background/1]
  mps: false
  sms: 8
  priorities: [-1, 0, 0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
  work_queues: 32
turn_order: []
