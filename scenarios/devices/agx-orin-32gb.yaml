version: 1
name: agx-orin-32gb
description: Jetson AGX Orin 32GB, from published figures; not calibrated
hardware: AGX Orin 32GB
power_mode: MAXN
clocks: locked
sms: 14
gpu:
  timeslice_ms:
    value: 2.09
    source: assumed
    range: [1, 3]
    note: 'unverified: as probed on an H100'
  context_switch_us:
    value: 152
    source: assumed
    range: [30, 240]
    note: 'unverified: as probed on an H100'
  idle_switch_us:
    value: 110
    source: assumed
    range: [30, 240]
    note: 'unverified: as inferred on an H100'
board:
  cpu_cores: 8
  memory_mb:
    value: 30600
    source: assumed
    range: [29500, 32000]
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
    15W: {sms: 6, gpu_mhz: 408, cpu_cores: 4, memory_gb_per_s: 205, source: assumed}
    30W: {sms: 8, gpu_mhz: 612, cpu_cores: 8, memory_gb_per_s: 205, source: assumed}
    40W: {sms: 14, gpu_mhz: 816, cpu_cores: 8, memory_gb_per_s: 205, source: assumed}
    MAXN: {sms: 14, gpu_mhz: 930, cpu_cores: 8, memory_gb_per_s: 205, source: assumed}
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
    latency_ms: {1: 2.071}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.4, 1.19]
  resnet50-224-int8:
    latency_ms: {1: 0.8703, 8: 3.041}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.86, 1.63]
  retinanet-800-int8:
    latency_ms: {1: 16.53, 8: 115.6}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.85, 1.64]
  yolo11l-640-fp16:
    latency_ms: {1: 11.68}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11l-640-fp32:
    latency_ms: {1: 23.57}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11l-640-int8:
    latency_ms: {1: 8.802}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11m-640-fp16:
    latency_ms: {1: 8.993}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11m-640-fp32:
    latency_ms: {1: 18.26}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11m-640-int8:
    latency_ms: {1: 6.708}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11n-640-fp16:
    latency_ms: {1: 3.598}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11n-640-fp32:
    latency_ms: {1: 5.6}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11n-640-int8:
    latency_ms: {1: 3.065}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11s-640-fp16:
    latency_ms: {1: 5.192}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11s-640-fp32:
    latency_ms: {1: 9.389}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11s-640-int8:
    latency_ms: {1: 3.974}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11x-640-fp16:
    latency_ms: {1: 19.77}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11x-640-fp32:
    latency_ms: {1: 42.03}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolo11x-640-int8:
    latency_ms: {1: 13.63}
    source: assumed
    note: Ultralytics Jetson guide; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-160-fp16:
    latency_ms: {1: 2.72}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-320-fp16:
    latency_ms: {1: 4.039}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-480-fp16:
    latency_ms: {1: 6.143}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-640-fp16:
    latency_ms: {1: 9.492}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-800-fp16:
    latency_ms: {1: 12.8}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-960-fp16:
    latency_ms: {1: 18.12}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-1120-fp16:
    latency_ms: {1: 23.75}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10m-1280-fp16:
    latency_ms: {1: 29.89}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-160-fp16:
    latency_ms: {1: 1.667}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-320-fp16:
    latency_ms: {1: 1.975}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-480-fp16:
    latency_ms: {1: 2.551}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-640-fp16:
    latency_ms: {1: 3.297}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-800-fp16:
    latency_ms: {1: 4.687}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-960-fp16:
    latency_ms: {1: 5.981}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-1120-fp16:
    latency_ms: {1: 8.101}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10n-1280-fp16:
    latency_ms: {1: 9.557}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-160-fp16:
    latency_ms: {1: 1.899}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-320-fp16:
    latency_ms: {1: 2.468}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-480-fp16:
    latency_ms: {1: 3.546}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-640-fp16:
    latency_ms: {1: 4.945}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-800-fp16:
    latency_ms: {1: 7.447}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-960-fp16:
    latency_ms: {1: 9.526}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-1120-fp16:
    latency_ms: {1: 13.03}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov10s-1280-fp16:
    latency_ms: {1: 16.06}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7-640-fp16:
    latency_ms: {1: 11.47, 16: 147.4}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7-640-int8:
    latency_ms: {1: 7.975, 16: 90.11}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-160-fp16:
    latency_ms: {1: 2.641}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-320-fp16:
    latency_ms: {1: 4.292}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-480-fp16:
    latency_ms: {1: 6.851}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-640-fp16:
    latency_ms: {1: 10.97}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-800-fp16:
    latency_ms: {1: 16.1}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-960-fp16:
    latency_ms: {1: 21.49}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-1120-fp16:
    latency_ms: {1: 28.88}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7m-1280-fp16:
    latency_ms: {1: 36.74}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-160-fp16:
    latency_ms: {1: 1.336}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-320-fp16:
    latency_ms: {1: 1.748}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-480-fp16:
    latency_ms: {1: 2.502}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-640-fp16:
    latency_ms: {1: 3.757}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-800-fp16:
    latency_ms: {1: 5.352}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-960-fp16:
    latency_ms: {1: 6.946}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-1120-fp16:
    latency_ms: {1: 9.267}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov7t-1280-fp16:
    latency_ms: {1: 11.71}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-160-fp16:
    latency_ms: {1: 2.406}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-320-fp16:
    latency_ms: {1: 3.753}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-480-fp16:
    latency_ms: {1: 5.815}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-640-fp16:
    latency_ms: {1: 9.326}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-800-fp16:
    latency_ms: {1: 12.22}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-960-fp16:
    latency_ms: {1: 17.77}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-1120-fp16:
    latency_ms: {1: 22.79}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8m-1280-fp16:
    latency_ms: {1: 29.51}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-160-fp16:
    latency_ms: {1: 1.311}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-320-fp16:
    latency_ms: {1: 1.615}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-480-fp16:
    latency_ms: {1: 2.134}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-640-fp16:
    latency_ms: {1: 2.993}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-640-fp32:
    latency_ms: {1: 5.641, 8: 27.63}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.66, 1.35]
  yolov8n-640-int8:
    latency_ms: {1: 2.307, 8: 10.98}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.66, 1.35]
  yolov8n-800-fp16:
    latency_ms: {1: 4.227}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-960-fp16:
    latency_ms: {1: 5.553}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-1120-fp16:
    latency_ms: {1: 7.432}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-1280-fp16:
    latency_ms: {1: 9.182}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8n-int8-article:
    latency_ms: {1: 5.074}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.4, 1.19]
  yolov8s-160-fp16:
    latency_ms: {1: 1.525}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-320-fp16:
    latency_ms: {1: 2.081}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-480-fp16:
    latency_ms: {1: 3.055}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-640-fp16:
    latency_ms: {1: 4.505, 16: 50.64}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT), NVIDIA deepstream_tools; scaled from agx-orin-64gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-640-int8:
    latency_ms: {1: 3.314, 16: 29.36}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-800-fp16:
    latency_ms: {1: 6.645}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-960-fp16:
    latency_ms: {1: 8.591}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-1120-fp16:
    latency_ms: {1: 11.68}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov8s-1280-fp16:
    latency_ms: {1: 14.79}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-160-fp16:
    latency_ms: {1: 3.52}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-320-fp16:
    latency_ms: {1: 5.066}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-480-fp16:
    latency_ms: {1: 7.654}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-640-fp16:
    latency_ms: {1: 12.28}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-800-fp16:
    latency_ms: {1: 18.03}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-960-fp16:
    latency_ms: {1: 23.38}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-1120-fp16:
    latency_ms: {1: 31.12}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9m-1280-fp16:
    latency_ms: {1: 42.07}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-160-fp16:
    latency_ms: {1: 3.461}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-320-fp16:
    latency_ms: {1: 3.964}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-480-fp16:
    latency_ms: {1: 5.083}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-640-fp16:
    latency_ms: {1: 6.971, 16: 69.59}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT), NVIDIA deepstream_tools; scaled from agx-orin-64gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-640-int8:
    latency_ms: {1: 5.29, 16: 45.51}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-800-fp16:
    latency_ms: {1: 9.629}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-960-fp16:
    latency_ms: {1: 12.29}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-1120-fp16:
    latency_ms: {1: 16.33}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9s-1280-fp16:
    latency_ms: {1: 19.89}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-160-fp16:
    latency_ms: {1: 3.256}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-320-fp16:
    latency_ms: {1: 3.539}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-480-fp16:
    latency_ms: {1: 4.291}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-640-fp16:
    latency_ms: {1: 5.492}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-800-fp16:
    latency_ms: {1: 7.106}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-960-fp16:
    latency_ms: {1: 9.094}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-1120-fp16:
    latency_ms: {1: 11.69}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yolov9t-1280-fp16:
    latency_ms: {1: 14.35}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxl-640-fp16:
    latency_ms: {1: 12.88}
    source: assumed
    note: tacrodolfo/invisible-to-benchmarks (MIT); scaled from orin-nano-8gb in 25W
    time_scale:
      value: 1
      source: assumed
      range: [0.8, 1.27]
  yoloxm-160-fp16:
    latency_ms: {1: 2.398}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxm-320-fp16:
    latency_ms: {1: 3.566}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxm-480-fp16:
    latency_ms: {1: 5.476}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxm-640-fp16:
    latency_ms: {1: 8.545}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxm-800-fp16:
    latency_ms: {1: 11.13}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxm-960-fp16:
    latency_ms: {1: 16.2}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxm-1120-fp16:
    latency_ms: {1: 20.54}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxm-1280-fp16:
    latency_ms: {1: 26.88}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-160-fp16:
    latency_ms: {1: 1.53}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-320-fp16:
    latency_ms: {1: 1.894}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-480-fp16:
    latency_ms: {1: 2.359}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-640-fp16:
    latency_ms: {1: 3.006}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-800-fp16:
    latency_ms: {1: 3.974}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-960-fp16:
    latency_ms: {1: 5.229}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-1120-fp16:
    latency_ms: {1: 6.862}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxn-1280-fp16:
    latency_ms: {1: 8.603}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-160-fp16:
    latency_ms: {1: 1.613}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-320-fp16:
    latency_ms: {1: 2.092}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-480-fp16:
    latency_ms: {1: 2.959}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-640-fp16:
    latency_ms: {1: 4.362}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-800-fp16:
    latency_ms: {1: 6.161}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-960-fp16:
    latency_ms: {1: 7.975}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-1120-fp16:
    latency_ms: {1: 10.75}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxs-1280-fp16:
    latency_ms: {1: 13.52}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-160-fp16:
    latency_ms: {1: 1.525}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-320-fp16:
    latency_ms: {1: 1.977}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-480-fp16:
    latency_ms: {1: 2.687}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-640-fp16:
    latency_ms: {1: 3.876}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-800-fp16:
    latency_ms: {1: 5.259}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-960-fp16:
    latency_ms: {1: 7.123}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-1120-fp16:
    latency_ms: {1: 9.192}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
  yoloxt-1280-fp16:
    latency_ms: {1: 11.79}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.81, 1.26]
