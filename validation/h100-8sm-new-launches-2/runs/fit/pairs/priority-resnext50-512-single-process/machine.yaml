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
gpu_load_percent: {min: 28, mean: 40.7, max: 48}
temperature_c: {min: 40, mean: 40, max: 40}
power_w: {min: 129.9, mean: 133.2, max: 135.8}
throttled: []
other_users: []
engines: {resnext50-512: pytorch, googlenet-384: pytorch}
cuda_graphs: {resnext50-512: false, googlenet-384: false}
failed_captures: []
seed: 0
polling: spin
workers:
- streams: [urgent/0, background/0, background/1]
  mps: false
  sms: 8
  priorities: [-1, 0, 0]
  cpu_share: 1.38
  launch_threads: true
  dla_cores: []
  work_queues: 32
turn_order: []
