version: 1
name: agx-orin-64gb
description: Jetson AGX Orin 64GB, from published figures; not calibrated
hardware: AGX Orin 64GB
power_mode: MAXN
clocks: locked
sms: 16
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
  cpu_cores: 12
  memory_mb:
    value: 62800
    source: assumed
    range: [61000, 64000]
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
      value: 1369
      source: published
      range: [958, 1437]
      note: 22 streams of 1080p30
    h264:
      value: 809
      source: assumed
      range: [485, 971]
      note: 13 streams of 1080p30
  modes:
    15W: {sms: 6, gpu_mhz: 408, cpu_cores: 4, memory_gb_per_s: 205, source: assumed}
    30W: {sms: 8, gpu_mhz: 612, cpu_cores: 8, memory_gb_per_s: 205, source: assumed}
    50W: {sms: 16, gpu_mhz: 816, cpu_cores: 12, memory_gb_per_s: 205, source: assumed}
    MAXN: {sms: 16, gpu_mhz: 1300, cpu_cores: 12, memory_gb_per_s: 205, source: published}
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
    latency_ms: {1: 1.486}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.39, 1.24]
  resnet50-224-int8:
    latency_ms: {1: 0.636, 8: 2.163}
    source: published
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines
    time_scale:
      value: 1
      source: published
      range: [0.95, 1.6]
  retinanet-800-int8:
    latency_ms: {1: 11.36, 8: 77.58}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.82, 1.66]
  yolo11l-640-fp16:
    latency_ms: {1: 8.08}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11l-640-fp32:
    latency_ms: {1: 16.11}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11l-640-int8:
    latency_ms: {1: 6.12}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11m-640-fp16:
    latency_ms: {1: 6.25}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11m-640-fp32:
    latency_ms: {1: 12.53}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11m-640-int8:
    latency_ms: {1: 4.69}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11n-640-fp16:
    latency_ms: {1: 2.55}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11n-640-fp32:
    latency_ms: {1: 3.93}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11n-640-int8:
    latency_ms: {1: 2.18}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11s-640-fp16:
    latency_ms: {1: 3.65}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11s-640-fp32:
    latency_ms: {1: 6.52}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11s-640-int8:
    latency_ms: {1: 2.81}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11x-640-fp16:
    latency_ms: {1: 13.55}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11x-640-fp32:
    latency_ms: {1: 28.5}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolo11x-640-int8:
    latency_ms: {1: 9.4}
    source: published
    note: Ultralytics Jetson guide
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-160-fp16:
    latency_ms: {1: 1.94}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-320-fp16:
    latency_ms: {1: 2.855}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-480-fp16:
    latency_ms: {1: 4.303}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-640-fp16:
    latency_ms: {1: 6.59}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-800-fp16:
    latency_ms: {1: 8.84}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-960-fp16:
    latency_ms: {1: 12.43}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-1120-fp16:
    latency_ms: {1: 16.23}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10m-1280-fp16:
    latency_ms: {1: 20.36}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-160-fp16:
    latency_ms: {1: 1.202}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-320-fp16:
    latency_ms: {1: 1.419}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-480-fp16:
    latency_ms: {1: 1.822}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-640-fp16:
    latency_ms: {1: 2.341}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-800-fp16:
    latency_ms: {1: 3.302}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-960-fp16:
    latency_ms: {1: 4.192}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-1120-fp16:
    latency_ms: {1: 5.642}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10n-1280-fp16:
    latency_ms: {1: 6.634}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-160-fp16:
    latency_ms: {1: 1.365}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-320-fp16:
    latency_ms: {1: 1.764}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-480-fp16:
    latency_ms: {1: 2.514}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-640-fp16:
    latency_ms: {1: 3.48}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-800-fp16:
    latency_ms: {1: 5.195}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-960-fp16:
    latency_ms: {1: 6.613}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-1120-fp16:
    latency_ms: {1: 8.996}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov10s-1280-fp16:
    latency_ms: {1: 11.04}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7-640-fp16:
    latency_ms: {1: 7.937, 16: 98.77}
    source: published
    note: NVIDIA deepstream_tools
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7-640-int8:
    latency_ms: {1: 5.556, 16: 60.61}
    source: published
    note: NVIDIA deepstream_tools
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-160-fp16:
    latency_ms: {1: 1.885}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-320-fp16:
    latency_ms: {1: 3.03}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-480-fp16:
    latency_ms: {1: 4.788}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-640-fp16:
    latency_ms: {1: 7.596}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-800-fp16:
    latency_ms: {1: 11.07}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-960-fp16:
    latency_ms: {1: 14.71}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-1120-fp16:
    latency_ms: {1: 19.68}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7m-1280-fp16:
    latency_ms: {1: 24.95}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-160-fp16:
    latency_ms: {1: 0.968}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-320-fp16:
    latency_ms: {1: 1.259}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-480-fp16:
    latency_ms: {1: 1.788}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-640-fp16:
    latency_ms: {1: 2.66}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-800-fp16:
    latency_ms: {1: 3.76}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-960-fp16:
    latency_ms: {1: 4.853}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-1120-fp16:
    latency_ms: {1: 6.437}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov7t-1280-fp16:
    latency_ms: {1: 8.095}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-160-fp16:
    latency_ms: {1: 1.721}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-320-fp16:
    latency_ms: {1: 2.657}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-480-fp16:
    latency_ms: {1: 4.078}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-640-fp16:
    latency_ms: {1: 6.477}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-800-fp16:
    latency_ms: {1: 8.443}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-960-fp16:
    latency_ms: {1: 12.2}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-1120-fp16:
    latency_ms: {1: 15.58}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8m-1280-fp16:
    latency_ms: {1: 20.1}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-160-fp16:
    latency_ms: {1: 0.95}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-320-fp16:
    latency_ms: {1: 1.165}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-480-fp16:
    latency_ms: {1: 1.53}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-640-fp16:
    latency_ms: {1: 2.13}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-640-fp32:
    latency_ms: {1: 3.959, 8: 18.84}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.65, 1.38]
  yolov8n-640-int8:
    latency_ms: {1: 1.652, 8: 7.604}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.65, 1.38]
  yolov8n-800-fp16:
    latency_ms: {1: 2.985}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-960-fp16:
    latency_ms: {1: 3.898}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-1120-fp16:
    latency_ms: {1: 5.185}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-1280-fp16:
    latency_ms: {1: 6.379}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8n-int8-article:
    latency_ms: {1: 3.568}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.39, 1.24]
  yolov8s-160-fp16:
    latency_ms: {1: 1.102}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-320-fp16:
    latency_ms: {1: 1.493}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-480-fp16:
    latency_ms: {1: 2.173}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-640-fp16:
    latency_ms: {1: 3.177, 16: 34.26}
    source: published
    note: justincdavis/trtutils benchmarks (MIT), NVIDIA deepstream_tools
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-640-int8:
    latency_ms: {1: 2.353, 16: 20}
    source: published
    note: NVIDIA deepstream_tools
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-800-fp16:
    latency_ms: {1: 4.647}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-960-fp16:
    latency_ms: {1: 5.976}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-1120-fp16:
    latency_ms: {1: 8.074}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov8s-1280-fp16:
    latency_ms: {1: 10.19}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-160-fp16:
    latency_ms: {1: 2.496}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-320-fp16:
    latency_ms: {1: 3.563}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-480-fp16:
    latency_ms: {1: 5.337}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-640-fp16:
    latency_ms: {1: 8.483}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-800-fp16:
    latency_ms: {1: 12.38}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-960-fp16:
    latency_ms: {1: 15.98}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-1120-fp16:
    latency_ms: {1: 21.18}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9m-1280-fp16:
    latency_ms: {1: 28.53}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-160-fp16:
    latency_ms: {1: 2.455}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-320-fp16:
    latency_ms: {1: 2.803}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-480-fp16:
    latency_ms: {1: 3.575}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-640-fp16:
    latency_ms: {1: 4.87, 16: 46.92}
    source: published
    note: justincdavis/trtutils benchmarks (MIT), NVIDIA deepstream_tools
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-640-int8:
    latency_ms: {1: 3.717, 16: 30.83}
    source: published
    note: NVIDIA deepstream_tools
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-800-fp16:
    latency_ms: {1: 6.683}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-960-fp16:
    latency_ms: {1: 8.494}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-1120-fp16:
    latency_ms: {1: 11.22}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9s-1280-fp16:
    latency_ms: {1: 13.63}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-160-fp16:
    latency_ms: {1: 2.313}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-320-fp16:
    latency_ms: {1: 2.509}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-480-fp16:
    latency_ms: {1: 3.029}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-640-fp16:
    latency_ms: {1: 3.856}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-800-fp16:
    latency_ms: {1: 4.962}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-960-fp16:
    latency_ms: {1: 6.319}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-1120-fp16:
    latency_ms: {1: 8.081}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yolov9t-1280-fp16:
    latency_ms: {1: 9.888}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxl-640-fp16:
    latency_ms: {1: 8.894}
    source: assumed
    note: tacrodolfo/invisible-to-benchmarks (MIT); scaled from orin-nano-8gb in 25W
    time_scale:
      value: 1
      source: assumed
      range: [0.78, 1.3]
  yoloxm-160-fp16:
    latency_ms: {1: 1.715}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-320-fp16:
    latency_ms: {1: 2.528}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-480-fp16:
    latency_ms: {1: 3.845}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-640-fp16:
    latency_ms: {1: 5.945}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-800-fp16:
    latency_ms: {1: 7.704}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-960-fp16:
    latency_ms: {1: 11.14}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-1120-fp16:
    latency_ms: {1: 14.07}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxm-1280-fp16:
    latency_ms: {1: 18.34}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-160-fp16:
    latency_ms: {1: 1.105}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-320-fp16:
    latency_ms: {1: 1.362}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-480-fp16:
    latency_ms: {1: 1.688}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-640-fp16:
    latency_ms: {1: 2.139}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-800-fp16:
    latency_ms: {1: 2.81}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-960-fp16:
    latency_ms: {1: 3.675}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-1120-fp16:
    latency_ms: {1: 4.795}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxn-1280-fp16:
    latency_ms: {1: 5.984}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-160-fp16:
    latency_ms: {1: 1.164}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-320-fp16:
    latency_ms: {1: 1.501}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-480-fp16:
    latency_ms: {1: 2.106}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-640-fp16:
    latency_ms: {1: 3.078}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-800-fp16:
    latency_ms: {1: 4.315}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-960-fp16:
    latency_ms: {1: 5.556}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-1120-fp16:
    latency_ms: {1: 7.443}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxs-1280-fp16:
    latency_ms: {1: 9.322}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-160-fp16:
    latency_ms: {1: 1.102}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-320-fp16:
    latency_ms: {1: 1.42}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-480-fp16:
    latency_ms: {1: 1.917}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-640-fp16:
    latency_ms: {1: 2.742}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-800-fp16:
    latency_ms: {1: 3.696}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-960-fp16:
    latency_ms: {1: 4.974}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-1120-fp16:
    latency_ms: {1: 6.386}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
  yoloxt-1280-fp16:
    latency_ms: {1: 8.152}
    source: published
    note: justincdavis/trtutils benchmarks (MIT)
    time_scale:
      value: 1
      source: published
      range: [0.85, 1.2]
