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
gpu_load_percent: {min: 49, mean: 49.5, max: 50}
temperature_c: {min: 41, mean: 41, max: 41}
power_w: {min: 128.8, mean: 131.3, max: 133.8}
throttled: []
other_users: []
engines: {googlenet-384: pytorch}
cuda_graphs: {googlenet-384: false}
failed_captures: []
seed: 0
polling: spin
workers:
- streams: [loop/0]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
turn_order: [0]
