version: 1
hardware: NVIDIA H100 80GB HBM3
sms: 8
threads_per_sm: 2048
blocks_per_sm: 32
shared_bytes_per_sm: 233472
timeslice_ms: 2.09
context_switch_us: 151.7
idle_switch_us: 136.3
priority_levels: 6
cpu_cores: 16
memory_mb: 81079
process_mb: 736
model_memory_mb: {densenet121-224: 72, efficientnet-b0-384: 76}
