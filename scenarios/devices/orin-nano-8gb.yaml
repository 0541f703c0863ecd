version: 1
name: orin-nano-8gb
description: Jetson Orin Nano 8GB, from published figures; not calibrated
hardware: Orin Nano 8GB
power_mode: 15W
clocks: locked
sms: 8
gpu:
  timeslice_ms:
    value: 1.05
    source: published
    range: [1, 3]
    note: 'unverified: the nvgpu driver''s default; CUDA may ask for more'
  context_switch_us:
    value: 220
    source: published
    range: [30, 240]
    note: 'unverified: Wang et al., GCAPS (ECRTS 2024), on JetPack 5.1.2 with a 1 ms slice'
board:
  cpu_cores: 6
  memory_mb:
    value: 7618
    source: assumed
    range: [7300, 7700]
  system_mb:
    value: 1500
    source: assumed
    range: [700, 2500]
    note: less without a desktop; see `free -m`
  process_mb:
    value: 300
    source: assumed
    range: [150, 1000]
    note: Python, CUDA and TensorRT on JetPack 6; 600 or more on JetPack 5 or with PyTorch
  decoder_mpixels_per_s:
    h265:
      value: 685
      source: published
      range: [479, 719]
      note: 11 streams of 1080p30
    h264:
      value: 436
      source: assumed
      range: [262, 523]
      note: 7 streams of 1080p30
  modes:
    7W: {sms: 4, gpu_mhz: 408, cpu_cores: 4, memory_gb_per_s: 68, source: assumed}
    15W: {sms: 8, gpu_mhz: 612, cpu_cores: 6, memory_gb_per_s: 68, source: published}
    25W: {sms: 8, gpu_mhz: 918, cpu_cores: 6, memory_gb_per_s: 102, source: published}
    MAXN_SUPER: {sms: 8, gpu_mhz: 1020, cpu_cores: 6, memory_gb_per_s: 102, source: published}
  scaling: {clock_exponent: 0.845, serial_factor: 0.395, doubt: 0.175}
  governor:
    floor_mhz: 306
    target_busy:
      value: 0.53
      source: assumed
      range: [0.4, 0.72]
      note: fitted to an Orin Nano's figures in tacrodolfo/invisible-to-benchmarks
models:
  resnet18-fp16-article:
    latency_ms: {1: 4.5}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.4, 1.14]
  resnet50-224-int8:
    latency_ms: {1: 1.617, 8: 7.617}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.9, 1.61]
  retinanet-800-int8:
    latency_ms: {1: 42.64, 8: 323.5}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.9, 1.61]
  yolo11l-640-fp16:
    latency_ms: {1: 28.66}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11l-640-fp32:
    latency_ms: {1: 58.36}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11l-640-int8:
    latency_ms: {1: 19.46}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11m-640-fp16:
    latency_ms: {1: 22.14}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11m-640-fp32:
    latency_ms: {1: 45.68}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11m-640-int8:
    latency_ms: {1: 14.95}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11n-640-fp16:
    latency_ms: {1: 7.428}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11n-640-fp32:
    latency_ms: {1: 12.2}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11n-640-int8:
    latency_ms: {1: 6.067}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11s-640-fp16:
    latency_ms: {1: 11.36}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11s-640-fp32:
    latency_ms: {1: 21.35}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11s-640-int8:
    latency_ms: {1: 8.33}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11x-640-fp16:
    latency_ms: {1: 53.42}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11x-640-fp32:
    latency_ms: {1: 109.7}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolo11x-640-int8:
    latency_ms: {1: 32.63}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nano-8gb in MAXN_SUPER
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.23]
  yolov10m-160-fp16:
    latency_ms: {1: 4.961}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-320-fp16:
    latency_ms: {1: 9.154}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-480-fp16:
    latency_ms: {1: 15.18}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-640-fp16:
    latency_ms: {1: 23.61}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-800-fp16:
    latency_ms: {1: 34.31}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-960-fp16:
    latency_ms: {1: 47.29}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-1120-fp16:
    latency_ms: {1: 63.41}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-1280-fp16:
    latency_ms: {1: 78.39}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-160-fp16:
    latency_ms: {1: 2.879}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-320-fp16:
    latency_ms: {1: 3.654}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-480-fp16:
    latency_ms: {1: 5.611}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-640-fp16:
    latency_ms: {1: 7.621}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-800-fp16:
    latency_ms: {1: 11.53}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-960-fp16:
    latency_ms: {1: 14.38}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-1120-fp16:
    latency_ms: {1: 19.73}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-1280-fp16:
    latency_ms: {1: 23.7}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-160-fp16:
    latency_ms: {1: 3.32}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-320-fp16:
    latency_ms: {1: 4.99}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-480-fp16:
    latency_ms: {1: 8.25}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-640-fp16:
    latency_ms: {1: 12.45}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-800-fp16:
    latency_ms: {1: 17.98}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-960-fp16:
    latency_ms: {1: 24.41}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-1120-fp16:
    latency_ms: {1: 32.47}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-1280-fp16:
    latency_ms: {1: 40.07}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7-640-fp16:
    latency_ms: {1: 28.92, 16: 415.1}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.74, 1.37]
  yolov7-640-int8:
    latency_ms: {1: 19.58, 16: 250.4}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.74, 1.37]
  yolov7m-160-fp16:
    latency_ms: {1: 4.969}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-320-fp16:
    latency_ms: {1: 9.483}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-480-fp16:
    latency_ms: {1: 16.66}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-640-fp16:
    latency_ms: {1: 27.77}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-800-fp16:
    latency_ms: {1: 40.88}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-960-fp16:
    latency_ms: {1: 56.42}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-1120-fp16:
    latency_ms: {1: 75.2}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-1280-fp16:
    latency_ms: {1: 96.59}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-160-fp16:
    latency_ms: {1: 2.253}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-320-fp16:
    latency_ms: {1: 3.593}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-480-fp16:
    latency_ms: {1: 6.1}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-640-fp16:
    latency_ms: {1: 8.969}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-800-fp16:
    latency_ms: {1: 13.38}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-960-fp16:
    latency_ms: {1: 17.67}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-1120-fp16:
    latency_ms: {1: 23.91}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-1280-fp16:
    latency_ms: {1: 30.07}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-160-fp16:
    latency_ms: {1: 4.255}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-320-fp16:
    latency_ms: {1: 8.511}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-480-fp16:
    latency_ms: {1: 14.12}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-640-fp16:
    latency_ms: {1: 23.17}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-800-fp16:
    latency_ms: {1: 32.77}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-960-fp16:
    latency_ms: {1: 46.23}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-1120-fp16:
    latency_ms: {1: 61.09}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-1280-fp16:
    latency_ms: {1: 77.37}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-160-fp16:
    latency_ms: {1: 2.04}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-320-fp16:
    latency_ms: {1: 2.983}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-480-fp16:
    latency_ms: {1: 4.675}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-640-fp16:
    latency_ms: {1: 7.058}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-640-fp32:
    latency_ms: {1: 13.47, 8: 73.32}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.67, 1.32]
  yolov8n-640-int8:
    latency_ms: {1: 5.069, 8: 27.6}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.67, 1.32]
  yolov8n-800-fp16:
    latency_ms: {1: 10.46}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-960-fp16:
    latency_ms: {1: 13.68}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-1120-fp16:
    latency_ms: {1: 18.74}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-1280-fp16:
    latency_ms: {1: 23.4}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-int8-article:
    latency_ms: {1: 12}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.4, 1.14]
  yolov8s-160-fp16:
    latency_ms: {1: 2.582}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-320-fp16:
    latency_ms: {1: 4.274}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-480-fp16:
    latency_ms: {1: 7.341}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-640-fp16:
    latency_ms: {1: 11.21}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-640-int8:
    latency_ms: {1: 7.54, 16: 78.15}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.74, 1.37]
  yolov8s-800-fp16:
    latency_ms: {1: 16.45}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-960-fp16:
    latency_ms: {1: 22.28}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-1120-fp16:
    latency_ms: {1: 29.4}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-1280-fp16:
    latency_ms: {1: 37.46}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-160-fp16:
    latency_ms: {1: 6.484}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-320-fp16:
    latency_ms: {1: 11.07}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-480-fp16:
    latency_ms: {1: 18.41}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-640-fp16:
    latency_ms: {1: 28.91}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-800-fp16:
    latency_ms: {1: 42.56}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-960-fp16:
    latency_ms: {1: 58.11}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-1120-fp16:
    latency_ms: {1: 77.32}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-1280-fp16:
    latency_ms: {1: 98.19}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-160-fp16:
    latency_ms: {1: 5.708}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-320-fp16:
    latency_ms: {1: 7.636}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-480-fp16:
    latency_ms: {1: 11.31}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-640-fp16:
    latency_ms: {1: 16.49}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-640-int8:
    latency_ms: {1: 12.56, 16: 123.5}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.74, 1.37]
  yolov9s-800-fp16:
    latency_ms: {1: 23.68}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-960-fp16:
    latency_ms: {1: 31.33}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-1120-fp16:
    latency_ms: {1: 41.49}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-1280-fp16:
    latency_ms: {1: 51.96}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-160-fp16:
    latency_ms: {1: 5.325}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-320-fp16:
    latency_ms: {1: 6.457}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-480-fp16:
    latency_ms: {1: 8.668}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-640-fp16:
    latency_ms: {1: 12.09}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-800-fp16:
    latency_ms: {1: 16.71}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-960-fp16:
    latency_ms: {1: 21.58}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-1120-fp16:
    latency_ms: {1: 28.54}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-1280-fp16:
    latency_ms: {1: 34.91}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxl-640-fp16:
    latency_ms: {1: 32.73}
    source: assumed
    note: tacrodolfo/invisible-to-benchmarks (MIT); scaled from orin-nano-8gb in 25W
    time_scale:
      value: 1
      source: assumed
      range: [0.83, 1.22]
  yoloxm-160-fp16:
    latency_ms: {1: 4.169}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-320-fp16:
    latency_ms: {1: 7.619}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-480-fp16:
    latency_ms: {1: 12.98}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-640-fp16:
    latency_ms: {1: 21.08}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-800-fp16:
    latency_ms: {1: 30.05}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-960-fp16:
    latency_ms: {1: 42.11}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-1120-fp16:
    latency_ms: {1: 55.84}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-1280-fp16:
    latency_ms: {1: 71.19}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-160-fp16:
    latency_ms: {1: 2.408}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-320-fp16:
    latency_ms: {1: 3.199}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-480-fp16:
    latency_ms: {1: 4.629}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-640-fp16:
    latency_ms: {1: 6.656}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-800-fp16:
    latency_ms: {1: 9.506}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-960-fp16:
    latency_ms: {1: 12.31}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-1120-fp16:
    latency_ms: {1: 16.41}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-1280-fp16:
    latency_ms: {1: 20.34}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-160-fp16:
    latency_ms: {1: 2.546}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-320-fp16:
    latency_ms: {1: 4.043}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-480-fp16:
    latency_ms: {1: 6.426}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-640-fp16:
    latency_ms: {1: 10.12}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-800-fp16:
    latency_ms: {1: 14.72}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-960-fp16:
    latency_ms: {1: 19.72}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-1120-fp16:
    latency_ms: {1: 26.17}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-1280-fp16:
    latency_ms: {1: 33.08}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-160-fp16:
    latency_ms: {1: 2.405}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-320-fp16:
    latency_ms: {1: 3.685}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-480-fp16:
    latency_ms: {1: 5.811}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-640-fp16:
    latency_ms: {1: 9.003}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-800-fp16:
    latency_ms: {1: 12.6}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-960-fp16:
    latency_ms: {1: 17.25}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-1120-fp16:
    latency_ms: {1: 22.6}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-1280-fp16:
    latency_ms: {1: 28.59}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
