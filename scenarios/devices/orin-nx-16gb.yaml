version: 1
name: orin-nx-16gb
description: Jetson Orin NX 16GB, from published figures; not calibrated
hardware: Orin NX 16GB
power_mode: MAXN
clocks: locked
sms: 8
gpu:
  timeslice_ms:
    value: 3
    source: published
    range: [1, 3]
    note: 'unverified: from one blog article; the driver''s default is 1 ms'
  context_switch_us:
    value: 30
    source: published
    range: [30, 240]
    note: 'unverified: from one blog article; 200-240 µs was measured on an Orin Nano'
board:
  cpu_cores: 8
  memory_mb:
    value: 15657
    source: published
    range: [15300, 15700]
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
      value: 1120
      source: published
      range: [784, 1176]
      note: 18 streams of 1080p30
    h264:
      value: 685
      source: assumed
      range: [411, 822]
      note: 11 streams of 1080p30
  modes:
    10W: {sms: 4, gpu_mhz: 612, cpu_cores: 4, cpu_mhz: 1190, memory_gb_per_s: 68, source: published}
    15W: {sms: 4, gpu_mhz: 612, cpu_cores: 4, cpu_mhz: 1421, memory_gb_per_s: 102, source: published}
    25W: {sms: 8, gpu_mhz: 408, cpu_cores: 8, cpu_mhz: 1498, memory_gb_per_s: 102, source: published}
    MAXN: {sms: 8, gpu_mhz: 918, cpu_cores: 8, cpu_mhz: 1984, memory_gb_per_s: 102, source: published}
    40W: {sms: 8, gpu_mhz: 1173, cpu_cores: 8, cpu_mhz: 1498, memory_gb_per_s: 102, source: published}
    MAXN_SUPER: {sms: 8, gpu_mhz: 1173, cpu_cores: 8, cpu_mhz: 1984, memory_gb_per_s: 102, source: published}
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
    latency_ms: {1: 3}
    source: published
    note: a blog article on time-slicing and MPS, unverified
    time_scale:
      value: 1
      source: published
      range: [0.4, 1.1]
  resnet50-224-int8:
    latency_ms: {1: 1.078, 8: 5.078}
    source: published
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines
    time_scale:
      value: 1
      source: published
      range: [0.95, 1.6]
  retinanet-800-int8:
    latency_ms: {1: 28.43, 8: 215.6}
    source: published
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines
    time_scale:
      value: 1
      source: published
      range: [0.95, 1.6]
  yolo11l-640-fp16:
    latency_ms: {1: 18.59}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11l-640-fp32:
    latency_ms: {1: 38.89}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11l-640-int8:
    latency_ms: {1: 12.6}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11m-640-fp16:
    latency_ms: {1: 14.48}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11m-640-fp32:
    latency_ms: {1: 30.38}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11m-640-int8:
    latency_ms: {1: 9.74}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11n-640-fp16:
    latency_ms: {1: 4.73}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11n-640-fp32:
    latency_ms: {1: 7.94}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11n-640-int8:
    latency_ms: {1: 3.9}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11s-640-fp16:
    latency_ms: {1: 7.31}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11s-640-fp32:
    latency_ms: {1: 13.77}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11s-640-int8:
    latency_ms: {1: 5.33}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11x-640-fp16:
    latency_ms: {1: 35.78}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11x-640-fp32:
    latency_ms: {1: 75.92}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11x-640-int8:
    latency_ms: {1: 21.6}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-160-fp16:
    latency_ms: {1: 3.361}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-320-fp16:
    latency_ms: {1: 5.926}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-480-fp16:
    latency_ms: {1: 9.551}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-640-fp16:
    latency_ms: {1: 15.12}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-800-fp16:
    latency_ms: {1: 21.77}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-960-fp16:
    latency_ms: {1: 30.49}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-1120-fp16:
    latency_ms: {1: 41.44}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-1280-fp16:
    latency_ms: {1: 52.87}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-160-fp16:
    latency_ms: {1: 1.853}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-320-fp16:
    latency_ms: {1: 2.417}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-480-fp16:
    latency_ms: {1: 3.772}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-640-fp16:
    latency_ms: {1: 4.96}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-800-fp16:
    latency_ms: {1: 7.292}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-960-fp16:
    latency_ms: {1: 9.426}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-1120-fp16:
    latency_ms: {1: 13}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-1280-fp16:
    latency_ms: {1: 15.48}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-160-fp16:
    latency_ms: {1: 2.219}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-320-fp16:
    latency_ms: {1: 3.375}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-480-fp16:
    latency_ms: {1: 5.352}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-640-fp16:
    latency_ms: {1: 7.95}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-800-fp16:
    latency_ms: {1: 11.76}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-960-fp16:
    latency_ms: {1: 15.81}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-1120-fp16:
    latency_ms: {1: 21.23}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-1280-fp16:
    latency_ms: {1: 26.39}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7-640-fp16:
    latency_ms: {1: 19.28, 16: 276.7}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.78, 1.3]
  yolov7-640-int8:
    latency_ms: {1: 13.05, 16: 166.9}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.78, 1.3]
  yolov7m-160-fp16:
    latency_ms: {1: 3.268}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-320-fp16:
    latency_ms: {1: 6.263}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-480-fp16:
    latency_ms: {1: 11}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-640-fp16:
    latency_ms: {1: 18.4}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-800-fp16:
    latency_ms: {1: 28.74}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-960-fp16:
    latency_ms: {1: 41.2}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-1120-fp16:
    latency_ms: {1: 53.78}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-1280-fp16:
    latency_ms: {1: 69.56}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-160-fp16:
    latency_ms: {1: 1.738}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-320-fp16:
    latency_ms: {1: 2.477}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-480-fp16:
    latency_ms: {1: 3.736}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-640-fp16:
    latency_ms: {1: 6.073}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-800-fp16:
    latency_ms: {1: 8.36}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-960-fp16:
    latency_ms: {1: 11.31}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-1120-fp16:
    latency_ms: {1: 14.99}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-1280-fp16:
    latency_ms: {1: 19.21}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-160-fp16:
    latency_ms: {1: 3.17}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-320-fp16:
    latency_ms: {1: 5.411}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-480-fp16:
    latency_ms: {1: 9.31}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-640-fp16:
    latency_ms: {1: 15.22}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-800-fp16:
    latency_ms: {1: 21.43}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-960-fp16:
    latency_ms: {1: 30.64}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-1120-fp16:
    latency_ms: {1: 41.32}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-1280-fp16:
    latency_ms: {1: 54.25}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-160-fp16:
    latency_ms: {1: 1.777}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-320-fp16:
    latency_ms: {1: 2.105}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-480-fp16:
    latency_ms: {1: 3.471}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-640-fp16:
    latency_ms: {1: 4.672, 8: 25.44}
    source: published
    note: justincdavis/trtutils benchmarks (MIT), Ultralytics TensorRT guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-640-fp32:
    latency_ms: {1: 8.977, 8: 48.88}
    source: published
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve
    time_scale:
      value: 1
      source: assumed
      range: [0.68, 1.3]
  yolov8n-640-int8:
    latency_ms: {1: 3.379, 8: 18.4}
    source: published
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve
    time_scale:
      value: 1
      source: assumed
      range: [0.68, 1.3]
  yolov8n-800-fp16:
    latency_ms: {1: 7.063}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-960-fp16:
    latency_ms: {1: 9.572}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-1120-fp16:
    latency_ms: {1: 12.65}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-1280-fp16:
    latency_ms: {1: 15.77}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-int8-article:
    latency_ms: {1: 8}
    source: published
    note: a blog article on time-slicing and MPS, unverified
    time_scale:
      value: 1
      source: published
      range: [0.4, 1.1]
  yolov8s-160-fp16:
    latency_ms: {1: 1.915}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-320-fp16:
    latency_ms: {1: 3.036}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-480-fp16:
    latency_ms: {1: 4.728}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-640-fp16:
    latency_ms: {1: 7.35}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-640-int8:
    latency_ms: {1: 5.027, 16: 52.1}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.78, 1.3]
  yolov8s-800-fp16:
    latency_ms: {1: 10.88}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-960-fp16:
    latency_ms: {1: 14.93}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-1120-fp16:
    latency_ms: {1: 19.77}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-1280-fp16:
    latency_ms: {1: 25.09}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-160-fp16:
    latency_ms: {1: 4.429}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-320-fp16:
    latency_ms: {1: 7.564}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-480-fp16:
    latency_ms: {1: 11.94}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-640-fp16:
    latency_ms: {1: 18.91}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-800-fp16:
    latency_ms: {1: 27.72}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-960-fp16:
    latency_ms: {1: 38.54}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-1120-fp16:
    latency_ms: {1: 51.49}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-1280-fp16:
    latency_ms: {1: 67.23}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-160-fp16:
    latency_ms: {1: 3.74}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-320-fp16:
    latency_ms: {1: 5.077}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-480-fp16:
    latency_ms: {1: 7.76}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-640-fp16:
    latency_ms: {1: 10.34}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-640-int8:
    latency_ms: {1: 8.371, 16: 82.34}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.78, 1.3]
  yolov9s-800-fp16:
    latency_ms: {1: 14.88}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-960-fp16:
    latency_ms: {1: 19.7}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-1120-fp16:
    latency_ms: {1: 25.88}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-1280-fp16:
    latency_ms: {1: 32.32}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-160-fp16:
    latency_ms: {1: 3.41}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-320-fp16:
    latency_ms: {1: 4.157}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-480-fp16:
    latency_ms: {1: 5.927}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-640-fp16:
    latency_ms: {1: 8.618}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-800-fp16:
    latency_ms: {1: 10.59}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-960-fp16:
    latency_ms: {1: 13.79}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-1120-fp16:
    latency_ms: {1: 18.06}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-1280-fp16:
    latency_ms: {1: 22.1}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxl-640-fp16:
    latency_ms: {1: 21.82}
    source: assumed
    note: tacrodolfo/invisible-to-benchmarks (MIT); scaled from orin-nano-8gb in 25W
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-160-fp16:
    latency_ms: {1: 3.068}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-320-fp16:
    latency_ms: {1: 4.927}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-480-fp16:
    latency_ms: {1: 8.409}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-640-fp16:
    latency_ms: {1: 13.84}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-800-fp16:
    latency_ms: {1: 20.02}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-960-fp16:
    latency_ms: {1: 27.63}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-1120-fp16:
    latency_ms: {1: 37.88}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-1280-fp16:
    latency_ms: {1: 49.17}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-160-fp16:
    latency_ms: {1: 1.646}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-320-fp16:
    latency_ms: {1: 2.22}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-480-fp16:
    latency_ms: {1: 3.215}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-640-fp16:
    latency_ms: {1: 4.187}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-800-fp16:
    latency_ms: {1: 6.239}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-960-fp16:
    latency_ms: {1: 8.441}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-1120-fp16:
    latency_ms: {1: 10.59}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-1280-fp16:
    latency_ms: {1: 13.32}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-160-fp16:
    latency_ms: {1: 1.824}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-320-fp16:
    latency_ms: {1: 2.905}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-480-fp16:
    latency_ms: {1: 4.24}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-640-fp16:
    latency_ms: {1: 6.838}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-800-fp16:
    latency_ms: {1: 9.814}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-960-fp16:
    latency_ms: {1: 13.33}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-1120-fp16:
    latency_ms: {1: 17.58}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-1280-fp16:
    latency_ms: {1: 22.39}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-160-fp16:
    latency_ms: {1: 1.716}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-320-fp16:
    latency_ms: {1: 2.614}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-480-fp16:
    latency_ms: {1: 3.819}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-640-fp16:
    latency_ms: {1: 5.927}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-800-fp16:
    latency_ms: {1: 8.36}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-960-fp16:
    latency_ms: {1: 11.6}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-1120-fp16:
    latency_ms: {1: 14.98}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-1280-fp16:
    latency_ms: {1: 19.14}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
