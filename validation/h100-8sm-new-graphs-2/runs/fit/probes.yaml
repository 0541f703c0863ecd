version: 1
hardware: NVIDIA H100 80GB HBM3
sms: 8
threads_per_sm: 2048
blocks_per_sm: 32
shared_bytes_per_sm: 233472
timeslice_ms: 2.09
context_switch_us: 152.6
idle_switch_us: 137
priority_levels: 6
cpu_cores: 16
memory_mb: 81079
process_mb: 734
model_memory_mb: {convnext-tiny-320: 150, squeezenet-1.1-640: 38}
