version: 1
name: stored
description: Made-up figures, to test that the format still opens
hardware: Orin NX
power_mode: MAXN
clocks: locked
jetpack: "6.2"
sms: 8
sm: {threads: 1536, blocks: 16, shared_bytes: 167936}
gpu:
  timeslice_ms: 2
  context_switch_us: {value: 150, source: assumed, range: [30, 240], note: not probed}
  idle_switch_us: 100
  launch_us: 15
  mps_kernel_us: 0.8
  priority_levels: 2
board:
  cpu_cores: 8
  memory_mb: 15600
  decoder_mpixels_per_s: {h264: 680, h265: 1100}
  modes:
    MAXN: {sms: 8, gpu_mhz: 918, cpu_cores: 8}
models:
  detector:
    latency_ms: {1: 4, 2: 7}
    source: measured
    noise: 0.01
    kernels:
      1: |
        0 1500 64 2
        1.5 2400 8 1
fitted_runs: {0123456789abcdef: solo/detector-b1}
