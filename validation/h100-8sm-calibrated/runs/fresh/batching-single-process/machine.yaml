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
gpu_load_percent: {min: 59, mean: 64.8, max: 68}
temperature_c: {min: 40, mean: 40, max: 40}
power_w: {min: 132.5, mean: 137.9, max: 140.2}
throttled: []
other_users: []
engines: {densenet121-224: pytorch, efficientnet-b0-384: pytorch}
polling: spin
workers:
- streams: [batched/0, batched/1, batched/2, batched/3, batched/4, batched/5, other/0]
  mps: false
  sms: 8
  priorities: [0, 0]
  work_queues: 32
