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
gpu_load_percent: {min: 73, mean: 75.7, max: 77}
temperature_c: {min: 45, mean: 45, max: 45}
power_w: {min: 134.2, mean: 141.7, max: 142.9}
throttled: []
other_users: []
engines: {densenet121-224: pytorch}
polling: spin
workers:
- streams: [cameras/0]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/1]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/2]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/3]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/4]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/5]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/6]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
