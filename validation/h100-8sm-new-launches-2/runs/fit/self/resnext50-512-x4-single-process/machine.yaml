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
gpu_load_percent: {min: 86, mean: 86.5, max: 87}
temperature_c: {min: 41, mean: 41.5, max: 42}
power_w: {min: 150.7, mean: 161.3, max: 171.9}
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
  priorities: [0, 0, 0, 0]
  cpu_share: 2
  launch_threads: true
  dla_cores: []
  work_queues: 32
turn_order: []
