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
gpu_load_percent: {min: 49, mean: 55.7, max: 62}
temperature_c: {min: 41, mean: 41, max: 41}
power_w: {min: 147.3, mean: 147.9, max: 148.6}
throttled: []
other_users: []
engines: {resnext50-512: pytorch, googlenet-384: pytorch}
cuda_graphs: {resnext50-512: false, googlenet-384: false}
failed_captures: []
seed: 0
polling: spin
workers:
- streams: [batched/0, batched/1, batched/2, batched/3, batched/4, batched/5]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
- streams: [other/0]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
turn_order: []
