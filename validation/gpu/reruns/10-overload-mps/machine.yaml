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
temperature_c: {min: 42, mean: 42, max: 42}
power_w: {min: 146.3, mean: 167.7, max: 173.3}
throttled: []
other_users: []
engines: {resnet50-640: pytorch, resnet101-224: pytorch}
polling: spin
workers:
- streams: [a/0]
  mps: true
  sms: 8
  priorities: [0]
- streams: [a/1]
  mps: true
  sms: 8
  priorities: [0]
- streams: [b/0]
  mps: true
  sms: 8
  priorities: [0]
- streams: [b/1]
  mps: true
  sms: 8
  priorities: [0]
- streams: [b/2]
  mps: true
  sms: 8
  priorities: [0]
- streams: [b/3]
  mps: true
  sms: 8
  priorities: [0]
