version: 1
hardware: Orin NX
sms: 8
timeslice_ms: 2
context_switch_us: 150
priority_levels: 2
model_memory_mb: {detector: 60}
