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
gpu_load_percent: {min: 60, mean: 67.8, max: 78}
temperature_c: {min: 40, mean: 40, max: 40}
power_w: {min: 135.2, mean: 150, max: 154.7}
throttled: []
other_users: []
engines: {resnet18-224: pytorch, resnet50-640: pytorch, vit-b32-224: pytorch}
polling: spin
workers:
- streams: [a/0]
  mps: false
  sms: 8
  priorities: [0]
- streams: [b/0]
  mps: false
  sms: 8
  priorities: [0]
- streams: [b/1]
  mps: false
  sms: 8
  priorities: [0]
- streams: [c/0]
  mps: false
  sms: 8
  priorities: [0]
- streams: [c/1]
  mps: false
  sms: 8
  priorities: [0]
