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
gpu_load_percent: {min: 80, mean: 86.2, max: 90}
temperature_c: {min: 42, mean: 42, max: 42}
power_w: {min: 134, mean: 146.8, max: 149}
throttled: []
other_users: []
engines: {densenet121-224: pytorch, efficientnet-b0-384: pytorch}
polling: spin
workers:
- streams: [urgent/0]
  mps: true
  sms: 8
  priorities: [-1]
  cpu_share: 1
- streams: [cameras/0]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/1]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/2]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/3]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/4]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/5]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/6]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
- streams: [cameras/7]
  mps: true
  sms: 8
  priorities: [0]
  cpu_share: 1
