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
gpu_load_percent: {min: 54, mean: 57, max: 60}
temperature_c: {min: 41, mean: 41, max: 41}
power_w: {min: 134, mean: 142.9, max: 145.4}
throttled: []
other_users: []
engines: {mobilenetv2-512: pytorch}
polling: spin
workers:
- streams: [cams/0, cams/1, cams/2, cams/3]
  mps: false
  sms: 8
  priorities: [0, 0, 0, 0]
  work_queues: 32
