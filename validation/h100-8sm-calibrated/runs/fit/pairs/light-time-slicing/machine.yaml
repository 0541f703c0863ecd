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
gpu_load_percent: {min: 20, mean: 22, max: 23}
temperature_c: {min: 39, mean: 39, max: 39}
power_w: {min: 128.7, mean: 129.5, max: 131.2}
throttled: []
other_users: []
engines: {densenet121-224: pytorch, efficientnet-b0-384: pytorch}
polling: spin
workers:
- streams: [a/0]
  mps: false
  sms: 8
  priorities: [0]
- streams: [a/1]
  mps: false
  sms: 8
  priorities: [0]
- streams: [b/0]
  mps: false
  sms: 8
  priorities: [0]
