hardware: NVIDIA H100 80GB HBM3
sms: 132
threads_per_sm: 2048
blocks_per_sm: 32
shared_bytes_per_sm: 233472
timeslice_ms: 2.09
context_switch_us: 152
priority_levels: 6
cpu_cores: 16
