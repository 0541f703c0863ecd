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
gpu_load_percent: {min: 52, mean: 58, max: 66}
temperature_c: {min: 41, mean: 41, max: 41}
power_w: {min: 143.3, mean: 150.5, max: 153}
throttled: []
other_users: []
engines: {resnet18-224: pytorch, resnet50-640: pytorch}
polling: spin
workers:
- streams: [urgent/0, background/0, background/1, background/2, background/3]
  mps: false
  sms: 8
  priorities: [-1, 0, 0, 0, 0]
  work_queues: 32
