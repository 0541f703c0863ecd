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
gpu_load_percent: {min: 100, mean: 100, max: 100}
temperature_c: {min: 45, mean: 45.3, max: 46}
power_w: {min: 135.4, mean: 147.1, max: 148.8}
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
- streams: [cameras/7]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/8]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/9]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
