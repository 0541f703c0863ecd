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
gpu_load_percent: {min: 44, mean: 44, max: 44}
temperature_c: {min: 40, mean: 40, max: 40}
power_w: {min: 127.7, mean: 130.5, max: 133.3}
throttled: []
other_users: []
engines: {googlenet-384: pytorch}
cuda_graphs: {googlenet-384: false}
failed_captures: []
seed: 0
polling: spin
workers:
- streams: [loop/0, loop/1, loop/2, loop/3, loop/4, loop/5, loop/6, loop/7]
  mps: false
  sms: 8
  priorities: [0, 0, 0, 0, 0, 0, 0, 0]
  cpu_share: 2.04
  launch_threads: true
  dla_cores: []
  work_queues: 32
turn_order: []
