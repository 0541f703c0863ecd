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
temperature_c: {min: 45, mean: 45, max: 45}
power_w: {min: 143.9, mean: 154.5, max: 156}
throttled: []
other_users: []
engines: {densenet121-224: pytorch}
polling: spin
workers:
- streams: [cameras/0, cameras/1, cameras/2, cameras/3, cameras/4, cameras/5, cameras/6, cameras/7, cameras/8,
    cameras/9, cameras/10, cameras/11, cameras/12, cameras/13, cameras/14, cameras/15, cameras/16, cameras/17,
    cameras/18, cameras/19, cameras/20]
  mps: false
  sms: 8
  priorities: [0]
  cpu_share: 1
