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
gpu_load_percent: {min: 74, mean: 74.4, max: 75}
temperature_c: {min: 41, mean: 41, max: 41}
power_w: {min: 139.4, mean: 148.7, max: 151.3}
throttled: []
other_users: []
engines: {resnet101-224: pytorch, resnet18-224: pytorch}
polling: spin
workers:
- streams: [detect/0, detect/1, detect/2, detect/3, detect/4, classify/0, classify/1]
  mps: false
  sms: 8
  priorities: [0, 0, 0, 0, 0, 0, 0]
  work_queues: 32
