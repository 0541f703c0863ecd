version: 1
name: orin-nano-4gb
description: Jetson Orin Nano 4GB, from published figures; not calibrated
hardware: Orin Nano 4GB
power_mode: 10W
clocks: locked
sms: 4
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
    value: 3600
    source: assumed
    range: [3300, 3900]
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
    7W_CPU: {sms: 2, gpu_mhz: 408, cpu_cores: 4, memory_gb_per_s: 34, source: assumed}
    7W_AI: {sms: 4, gpu_mhz: 408, cpu_cores: 4, memory_gb_per_s: 34, source: assumed}
    10W: {sms: 4, gpu_mhz: 624, cpu_cores: 6, memory_gb_per_s: 34, source: assumed}
    MAXN_SUPER: {sms: 4, gpu_mhz: 1020, cpu_cores: 6, memory_gb_per_s: 51, source: assumed}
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
    latency_ms: {1: 7.487}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.39, 1.27]
  resnet50-224-int8:
    latency_ms: {1: 2.383, 8: 13.36}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.8, 1.68]
  retinanet-800-int8:
    latency_ms: {1: 84.32, 8: 681.8}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.8, 1.68]
  yolo11l-640-fp16:
    latency_ms: {1: 53.92}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11l-640-fp32:
    latency_ms: {1: 117}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11l-640-int8:
    latency_ms: {1: 35.67}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11m-640-fp16:
    latency_ms: {1: 41.36}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11m-640-fp32:
    latency_ms: {1: 90.39}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11m-640-int8:
    latency_ms: {1: 27.07}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11n-640-fp16:
    latency_ms: {1: 12.36}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11n-640-fp32:
    latency_ms: {1: 21.72}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11n-640-int8:
    latency_ms: {1: 10}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11s-640-fp16:
    latency_ms: {1: 19.87}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11s-640-fp32:
    latency_ms: {1: 39.21}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11s-640-int8:
    latency_ms: {1: 14.09}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11x-640-fp16:
    latency_ms: {1: 107.2}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11x-640-fp32:
    latency_ms: {1: 234}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolo11x-640-int8:
    latency_ms: {1: 63.17}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolov10m-160-fp16:
    latency_ms: {1: 8.34}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10m-320-fp16:
    latency_ms: {1: 16.33}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10m-480-fp16:
    latency_ms: {1: 28.2}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10m-640-fp16:
    latency_ms: {1: 45.19}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10m-800-fp16:
    latency_ms: {1: 67.1}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10m-960-fp16:
    latency_ms: {1: 93.97}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10m-1120-fp16:
    latency_ms: {1: 127.6}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10m-1280-fp16:
    latency_ms: {1: 159}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-160-fp16:
    latency_ms: {1: 4.553}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-320-fp16:
    latency_ms: {1: 5.941}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-480-fp16:
    latency_ms: {1: 9.554}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-640-fp16:
    latency_ms: {1: 13.37}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-800-fp16:
    latency_ms: {1: 20.97}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-960-fp16:
    latency_ms: {1: 26.61}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-1120-fp16:
    latency_ms: {1: 37.34}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10n-1280-fp16:
    latency_ms: {1: 45.38}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-160-fp16:
    latency_ms: {1: 5.339}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-320-fp16:
    latency_ms: {1: 8.394}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-480-fp16:
    latency_ms: {1: 14.58}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-640-fp16:
    latency_ms: {1: 22.78}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-800-fp16:
    latency_ms: {1: 33.82}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-960-fp16:
    latency_ms: {1: 46.82}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-1120-fp16:
    latency_ms: {1: 63.32}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov10s-1280-fp16:
    latency_ms: {1: 79}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7-640-fp16:
    latency_ms: {1: 56.03, 16: 878.8}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.66, 1.53]
  yolov7-640-int8:
    latency_ms: {1: 37.03, 16: 525.1}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.66, 1.53]
  yolov7m-160-fp16:
    latency_ms: {1: 8.355}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7m-320-fp16:
    latency_ms: {1: 16.97}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7m-480-fp16:
    latency_ms: {1: 31.16}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7m-640-fp16:
    latency_ms: {1: 53.67}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7m-800-fp16:
    latency_ms: {1: 80.68}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7m-960-fp16:
    latency_ms: {1: 113}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7m-1120-fp16:
    latency_ms: {1: 152.3}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7m-1280-fp16:
    latency_ms: {1: 197.4}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-160-fp16:
    latency_ms: {1: 3.459}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-320-fp16:
    latency_ms: {1: 5.83}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-480-fp16:
    latency_ms: {1: 10.48}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-640-fp16:
    latency_ms: {1: 15.97}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-800-fp16:
    latency_ms: {1: 24.63}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-960-fp16:
    latency_ms: {1: 33.19}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-1120-fp16:
    latency_ms: {1: 45.8}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov7t-1280-fp16:
    latency_ms: {1: 58.39}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-160-fp16:
    latency_ms: {1: 7.036}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-320-fp16:
    latency_ms: {1: 15.09}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-480-fp16:
    latency_ms: {1: 26.1}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-640-fp16:
    latency_ms: {1: 44.3}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-800-fp16:
    latency_ms: {1: 63.93}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-960-fp16:
    latency_ms: {1: 91.77}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-1120-fp16:
    latency_ms: {1: 122.7}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8m-1280-fp16:
    latency_ms: {1: 156.9}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-160-fp16:
    latency_ms: {1: 3.094}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-320-fp16:
    latency_ms: {1: 4.737}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-480-fp16:
    latency_ms: {1: 7.81}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-640-fp16:
    latency_ms: {1: 12.29}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-640-fp32:
    latency_ms: {1: 24.8, 8: 148.4}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.64, 1.41]
  yolov8n-640-int8:
    latency_ms: {1: 8.541, 8: 53.33}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.64, 1.41]
  yolov8n-800-fp16:
    latency_ms: {1: 18.88}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-960-fp16:
    latency_ms: {1: 25.23}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-1120-fp16:
    latency_ms: {1: 35.35}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-1280-fp16:
    latency_ms: {1: 44.77}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8n-int8-article:
    latency_ms: {1: 21.9}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.39, 1.27]
  yolov8s-160-fp16:
    latency_ms: {1: 4.031}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8s-320-fp16:
    latency_ms: {1: 7.071}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8s-480-fp16:
    latency_ms: {1: 12.84}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8s-640-fp16:
    latency_ms: {1: 20.34}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8s-640-int8:
    latency_ms: {1: 13.22, 16: 158.5}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.66, 1.53]
  yolov8s-800-fp16:
    latency_ms: {1: 30.74}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8s-960-fp16:
    latency_ms: {1: 42.51}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8s-1120-fp16:
    latency_ms: {1: 57.01}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov8s-1280-fp16:
    latency_ms: {1: 73.6}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-160-fp16:
    latency_ms: {1: 11.2}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-320-fp16:
    latency_ms: {1: 20.07}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-480-fp16:
    latency_ms: {1: 34.69}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-640-fp16:
    latency_ms: {1: 56.01}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-800-fp16:
    latency_ms: {1: 84.15}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-960-fp16:
    latency_ms: {1: 116.5}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-1120-fp16:
    latency_ms: {1: 156.8}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9m-1280-fp16:
    latency_ms: {1: 200.8}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-160-fp16:
    latency_ms: {1: 9.737}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-320-fp16:
    latency_ms: {1: 13.4}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-480-fp16:
    latency_ms: {1: 20.54}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-640-fp16:
    latency_ms: {1: 30.82}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-640-int8:
    latency_ms: {1: 23, 16: 254.4}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.66, 1.53]
  yolov9s-800-fp16:
    latency_ms: {1: 45.35}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-960-fp16:
    latency_ms: {1: 60.99}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-1120-fp16:
    latency_ms: {1: 81.93}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9s-1280-fp16:
    latency_ms: {1: 103.7}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-160-fp16:
    latency_ms: {1: 9.019}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-320-fp16:
    latency_ms: {1: 11.15}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-480-fp16:
    latency_ms: {1: 15.39}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-640-fp16:
    latency_ms: {1: 22.07}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-800-fp16:
    latency_ms: {1: 31.27}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-960-fp16:
    latency_ms: {1: 41.08}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-1120-fp16:
    latency_ms: {1: 55.26}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yolov9t-1280-fp16:
    latency_ms: {1: 68.34}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxl-640-fp16:
    latency_ms: {1: 63.85}
    source: assumed
    note: tacrodolfo/invisible-to-benchmarks (MIT); scaled from orin-nano-8gb in 25W
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yoloxm-160-fp16:
    latency_ms: {1: 6.878}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxm-320-fp16:
    latency_ms: {1: 13.37}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxm-480-fp16:
    latency_ms: {1: 23.83}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxm-640-fp16:
    latency_ms: {1: 40.07}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxm-800-fp16:
    latency_ms: {1: 58.34}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxm-960-fp16:
    latency_ms: {1: 83.22}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxm-1120-fp16:
    latency_ms: {1: 111.8}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxm-1280-fp16:
    latency_ms: {1: 143.9}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-160-fp16:
    latency_ms: {1: 3.727}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-320-fp16:
    latency_ms: {1: 5.122}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-480-fp16:
    latency_ms: {1: 7.725}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-640-fp16:
    latency_ms: {1: 11.53}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-800-fp16:
    latency_ms: {1: 17.01}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-960-fp16:
    latency_ms: {1: 22.51}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-1120-fp16:
    latency_ms: {1: 30.67}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxn-1280-fp16:
    latency_ms: {1: 38.56}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-160-fp16:
    latency_ms: {1: 3.968}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-320-fp16:
    latency_ms: {1: 6.648}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-480-fp16:
    latency_ms: {1: 11.09}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-640-fp16:
    latency_ms: {1: 18.22}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-800-fp16:
    latency_ms: {1: 27.29}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-960-fp16:
    latency_ms: {1: 37.32}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-1120-fp16:
    latency_ms: {1: 50.42}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxs-1280-fp16:
    latency_ms: {1: 64.56}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-160-fp16:
    latency_ms: {1: 3.722}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-320-fp16:
    latency_ms: {1: 5.997}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-480-fp16:
    latency_ms: {1: 9.93}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-640-fp16:
    latency_ms: {1: 16.04}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-800-fp16:
    latency_ms: {1: 23.08}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-960-fp16:
    latency_ms: {1: 32.34}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-1120-fp16:
    latency_ms: {1: 43.15}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
  yoloxt-1280-fp16:
    latency_ms: {1: 55.36}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nano-8gb in 15W
    time_scale:
      value: 1
      source: assumed
      range: [0.79, 1.28]
