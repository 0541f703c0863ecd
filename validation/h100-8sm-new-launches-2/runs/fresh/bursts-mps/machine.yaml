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
gpu_load_percent: {min: 25, mean: 39, max: 51}
temperature_c: {min: 40, mean: 40.8, max: 41}
power_w: {min: 134.3, mean: 136.5, max: 138.9}
throttled: []
other_users: []
engines: {googlenet-384: pytorch, resnext50-512: pytorch}
cuda_graphs: {googlenet-384: false, resnext50-512: false}
failed_captures: []
seed: 0
polling: spin
workers:
- streams: [steady/0]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
- streams: [steady/1]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
- streams: [bursty/0]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
- streams: [bursty/1]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
  launch_threads: false
  dla_cores: []
turn_order: []
