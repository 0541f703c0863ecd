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
gpu_load_percent: {min: 51, mean: 64.2, max: 72}
temperature_c: {min: 42, mean: 42, max: 42}
power_w: {min: 136.4, mean: 150.2, max: 155.8}
throttled: []
other_users: []
engines: {resnet18-224: pytorch, resnet50-640: pytorch, vit-b32-224: pytorch}
polling: spin
workers:
- streams: [a/0]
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
- streams: [c/0]
  mps: true
  sms: 8
  priorities: [0]
- streams: [c/1]
  mps: true
  sms: 8
  priorities: [0]
