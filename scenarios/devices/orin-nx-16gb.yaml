name: orin-nx-16gb
description: Jetson Orin NX 16GB, from published figures
hardware: Orin NX 16GB
power_mode: MAXN
clocks: locked
sms: 8
gpu:
  timeslice_ms: {value: 3, source: published, range: [1, 3], note: unverified}
  context_switch_us: {value: 30, source: published, range: [30, 240], note: unverified}
board:
  cpu_cores: 8
  memory_mb: {value: 15657, source: published, range: [15300, 15700]}
  system_mb: {value: 1500, source: assumed, range: [700, 2500]}
  process_mb: {value: 300, source: assumed, range: [150, 1000]}
  decoder_mpixels_per_s:
    h264: {value: 684, source: assumed, range: [480, 750]}
    h265: {value: 1120, source: published, range: [780, 1200]}
  modes:
    15W: {sms: 4, gpu_mhz: 612, cpu_cores: 4, memory_gb_per_s: 102.4, source: published}
    25W: {sms: 8, gpu_mhz: 408, cpu_cores: 8, memory_gb_per_s: 102.4, source: published}
    MAXN: {sms: 8, gpu_mhz: 918, cpu_cores: 8, memory_gb_per_s: 102.4, source: published}
    MAXN_SUPER: {sms: 8, gpu_mhz: 1173, cpu_cores: 8, memory_gb_per_s: 102.4, source: published}
  scaling: {clock_exponent: 0.85, serial_factor: 0.25, doubt: 0.15}
  governor: {floor_mhz: 306, target_busy: {value: 0.55, source: assumed, range: [0.4, 0.7]}}
models:
  yolov8n-int8-article: {latency_ms: 8, source: published}
  resnet18-fp16-article: {latency_ms: 3, source: published}
  yolov8n-640-fp16: {latency_ms: 4.67, source: published}
  yolov8s-640-fp16: {latency_ms: 7.35, source: published}
  yolo11n-640-fp16: {latency_ms: 4.73, source: published}
  yolo11n-640-int8: {latency_ms: 3.9, source: published}
  yolo11s-640-fp16: {latency_ms: 7.31, source: published}
  resnet50-224-int8: {latency_ms: {1: 1.08, 8: 5.08}, source: published}
