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
gpu_load_percent: {min: 75, mean: 75, max: 75}
temperature_c: {min: 41, mean: 41.2, max: 42}
power_w: {min: 137.7, mean: 151.5, max: 155.1}
throttled: []
other_users: []
engines: {resnet101-224: pytorch, resnet18-224: pytorch}
polling: spin
workers:
- streams: [detect/0]
  mps: true
  sms: 8
  priorities: [0]
- streams: [detect/1]
  mps: true
  sms: 8
  priorities: [0]
- streams: [detect/2]
  mps: true
  sms: 8
  priorities: [0]
- streams: [detect/3]
  mps: true
  sms: 8
  priorities: [0]
- streams: [detect/4]
  mps: true
  sms: 8
  priorities: [0]
- streams: [classify/0]
  mps: true
  sms: 8
  priorities: [0]
- streams: [classify/1]
  mps: true
  sms: 8
  priorities: [0]
