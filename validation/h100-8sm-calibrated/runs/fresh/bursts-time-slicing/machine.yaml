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
gpu_load_percent: {min: 42, mean: 50, max: 58}
temperature_c: {min: 39, mean: 39.8, max: 40}
power_w: {min: 134.1, mean: 137.3, max: 139}
throttled: []
other_users: []
engines: {efficientnet-b0-384: pytorch, densenet121-224: pytorch}
polling: spin
workers:
- streams: [steady/0]
  mps: false
  sms: 8
  priorities: [0]
- streams: [steady/1]
  mps: false
  sms: 8
  priorities: [0]
- streams: [bursty/0]
  mps: false
  sms: 8
  priorities: [0]
- streams: [bursty/1]
  mps: false
  sms: 8
  priorities: [0]
