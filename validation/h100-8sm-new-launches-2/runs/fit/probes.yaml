version: 1
hardware: NVIDIA H100 80GB HBM3
sms: 8
threads_per_sm: 2048
blocks_per_sm: 32
shared_bytes_per_sm: 233472
timeslice_ms: 2.0905
context_switch_us: 152
idle_switch_us: 136.6
priority_levels: 6
cpu_cores: 16
memory_mb: 81079
process_mb: 798
model_memory_mb: {resnext50-512: 78, googlenet-384: 32}
