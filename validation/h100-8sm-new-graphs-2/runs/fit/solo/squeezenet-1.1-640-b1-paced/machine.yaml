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
gpu_load_percent: {min: 22, mean: 24, max: 26}
temperature_c: {min: 40, mean: 40, max: 40}
power_w: {min: 129.8, mean: 131.4, max: 133}
throttled: []
other_users: []
engines: {squeezenet-1.1-640: pytorch}
cuda_graphs: {squeezenet-1.1-640: true}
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
