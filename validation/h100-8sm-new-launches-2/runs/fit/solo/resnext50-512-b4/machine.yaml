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
gpu_load_percent: {min: 98, mean: 98, max: 98}
temperature_c: {min: 42, mean: 42, max: 42}
power_w: {min: 163.9, mean: 163.9, max: 163.9}
throttled: []
other_users: []
engines: {resnext50-512: pytorch}
cuda_graphs: {resnext50-512: false}
failed_captures: []
seed: 0
polling: spin
workers:
- streams: [loop/0, loop/1, loop/2, loop/3]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
turn_order: [0]
