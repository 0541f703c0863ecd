version: 1
name: orin-nx-8gb
description: Jetson Orin NX 8GB, from published figures; not calibrated
hardware: Orin NX 8GB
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
  cpu_cores: 6
  memory_mb:
    value: 7618
    source: published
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
    10W: {sms: 4, gpu_mhz: 612, cpu_cores: 4, memory_gb_per_s: 68, source: assumed}
    15W: {sms: 4, gpu_mhz: 612, cpu_cores: 4, memory_gb_per_s: 102, source: assumed}
    20W: {sms: 8, gpu_mhz: 408, cpu_cores: 6, memory_gb_per_s: 102, source: assumed}
    MAXN: {sms: 8, gpu_mhz: 765, cpu_cores: 6, memory_gb_per_s: 102, source: published}
    40W: {sms: 8, gpu_mhz: 1173, cpu_cores: 6, memory_gb_per_s: 102, source: assumed}
    MAXN_SUPER: {sms: 8, gpu_mhz: 1173, cpu_cores: 6, memory_gb_per_s: 102, source: assumed}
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
    latency_ms: {1: 3.5}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.4, 1.12]
  resnet50-224-int8:
    latency_ms: {1: 1.258, 8: 5.924}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.92, 1.61]
  retinanet-800-int8:
    latency_ms: {1: 33.16, 8: 251.6}
    source: assumed
    note: MLPerf Inference v3.1, NVIDIA's heavily tuned engines; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.92, 1.61]
  yolo11l-640-fp16:
    latency_ms: {1: 21.69}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11l-640-fp32:
    latency_ms: {1: 45.37}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11l-640-int8:
    latency_ms: {1: 14.7}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11m-640-fp16:
    latency_ms: {1: 16.89}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11m-640-fp32:
    latency_ms: {1: 35.44}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11m-640-int8:
    latency_ms: {1: 11.36}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11n-640-fp16:
    latency_ms: {1: 5.518}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11n-640-fp32:
    latency_ms: {1: 9.263}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11n-640-int8:
    latency_ms: {1: 4.55}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11s-640-fp16:
    latency_ms: {1: 8.528}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11s-640-fp32:
    latency_ms: {1: 16.06}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11s-640-int8:
    latency_ms: {1: 6.218}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11x-640-fp16:
    latency_ms: {1: 41.74}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11x-640-fp32:
    latency_ms: {1: 88.57}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolo11x-640-int8:
    latency_ms: {1: 25.2}
    source: assumed
    note: Ultralytics Jetson guide; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-160-fp16:
    latency_ms: {1: 3.921}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-320-fp16:
    latency_ms: {1: 6.913}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-480-fp16:
    latency_ms: {1: 11.14}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-640-fp16:
    latency_ms: {1: 17.63}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-800-fp16:
    latency_ms: {1: 25.39}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-960-fp16:
    latency_ms: {1: 35.57}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-1120-fp16:
    latency_ms: {1: 48.35}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10m-1280-fp16:
    latency_ms: {1: 61.68}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-160-fp16:
    latency_ms: {1: 2.162}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-320-fp16:
    latency_ms: {1: 2.82}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-480-fp16:
    latency_ms: {1: 4.4}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-640-fp16:
    latency_ms: {1: 5.786}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-800-fp16:
    latency_ms: {1: 8.507}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-960-fp16:
    latency_ms: {1: 11}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-1120-fp16:
    latency_ms: {1: 15.17}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10n-1280-fp16:
    latency_ms: {1: 18.06}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-160-fp16:
    latency_ms: {1: 2.589}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-320-fp16:
    latency_ms: {1: 3.937}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-480-fp16:
    latency_ms: {1: 6.243}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-640-fp16:
    latency_ms: {1: 9.274}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-800-fp16:
    latency_ms: {1: 13.72}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-960-fp16:
    latency_ms: {1: 18.44}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-1120-fp16:
    latency_ms: {1: 24.76}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov10s-1280-fp16:
    latency_ms: {1: 30.79}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7-640-fp16:
    latency_ms: {1: 22.49, 16: 322.8}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolov7-640-int8:
    latency_ms: {1: 15.22, 16: 194.7}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolov7m-160-fp16:
    latency_ms: {1: 3.812}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7m-320-fp16:
    latency_ms: {1: 7.306}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7m-480-fp16:
    latency_ms: {1: 12.83}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7m-640-fp16:
    latency_ms: {1: 21.46}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7m-800-fp16:
    latency_ms: {1: 33.53}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7m-960-fp16:
    latency_ms: {1: 48.06}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7m-1120-fp16:
    latency_ms: {1: 62.74}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7m-1280-fp16:
    latency_ms: {1: 81.15}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-160-fp16:
    latency_ms: {1: 2.027}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-320-fp16:
    latency_ms: {1: 2.89}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-480-fp16:
    latency_ms: {1: 4.358}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-640-fp16:
    latency_ms: {1: 7.085}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-800-fp16:
    latency_ms: {1: 9.752}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-960-fp16:
    latency_ms: {1: 13.2}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-1120-fp16:
    latency_ms: {1: 17.48}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov7t-1280-fp16:
    latency_ms: {1: 22.41}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-160-fp16:
    latency_ms: {1: 3.698}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-320-fp16:
    latency_ms: {1: 6.312}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-480-fp16:
    latency_ms: {1: 10.86}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-640-fp16:
    latency_ms: {1: 17.76}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-800-fp16:
    latency_ms: {1: 25}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-960-fp16:
    latency_ms: {1: 35.74}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-1120-fp16:
    latency_ms: {1: 48.2}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8m-1280-fp16:
    latency_ms: {1: 63.29}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-160-fp16:
    latency_ms: {1: 2.073}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-320-fp16:
    latency_ms: {1: 2.456}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-480-fp16:
    latency_ms: {1: 4.049}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-640-fp16:
    latency_ms: {1: 5.45, 8: 29.68}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT), Ultralytics TensorRT guide; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-640-fp32:
    latency_ms: {1: 10.47, 8: 57.02}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.68, 1.31]
  yolov8n-640-int8:
    latency_ms: {1: 3.942, 8: 21.46}
    source: assumed
    note: Ultralytics TensorRT guide; batch 1 is estimated from the FP16 curve; scaled from orin-nx-16gb
      in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.68, 1.31]
  yolov8n-800-fp16:
    latency_ms: {1: 8.239}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-960-fp16:
    latency_ms: {1: 11.17}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-1120-fp16:
    latency_ms: {1: 14.76}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-1280-fp16:
    latency_ms: {1: 18.4}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8n-int8-article:
    latency_ms: {1: 9.333}
    source: assumed
    note: a blog article on time-slicing and MPS, unverified; scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.4, 1.12]
  yolov8s-160-fp16:
    latency_ms: {1: 2.234}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8s-320-fp16:
    latency_ms: {1: 3.542}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8s-480-fp16:
    latency_ms: {1: 5.516}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8s-640-fp16:
    latency_ms: {1: 8.574}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8s-640-int8:
    latency_ms: {1: 5.864, 16: 60.78}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolov8s-800-fp16:
    latency_ms: {1: 12.69}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8s-960-fp16:
    latency_ms: {1: 17.41}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8s-1120-fp16:
    latency_ms: {1: 23.06}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov8s-1280-fp16:
    latency_ms: {1: 29.27}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-160-fp16:
    latency_ms: {1: 5.167}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-320-fp16:
    latency_ms: {1: 8.824}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-480-fp16:
    latency_ms: {1: 13.93}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-640-fp16:
    latency_ms: {1: 22.06}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-800-fp16:
    latency_ms: {1: 32.33}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-960-fp16:
    latency_ms: {1: 44.96}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-1120-fp16:
    latency_ms: {1: 60.07}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9m-1280-fp16:
    latency_ms: {1: 78.43}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-160-fp16:
    latency_ms: {1: 4.363}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-320-fp16:
    latency_ms: {1: 5.923}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-480-fp16:
    latency_ms: {1: 9.053}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-640-fp16:
    latency_ms: {1: 12.06}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-640-int8:
    latency_ms: {1: 9.765, 16: 96.05}
    source: assumed
    note: NVIDIA deepstream_tools; scaled from agx-orin-64gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.76, 1.33]
  yolov9s-800-fp16:
    latency_ms: {1: 17.35}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-960-fp16:
    latency_ms: {1: 22.98}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-1120-fp16:
    latency_ms: {1: 30.19}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9s-1280-fp16:
    latency_ms: {1: 37.7}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-160-fp16:
    latency_ms: {1: 3.978}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-320-fp16:
    latency_ms: {1: 4.849}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-480-fp16:
    latency_ms: {1: 6.914}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-640-fp16:
    latency_ms: {1: 10.05}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-800-fp16:
    latency_ms: {1: 12.36}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-960-fp16:
    latency_ms: {1: 16.09}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-1120-fp16:
    latency_ms: {1: 21.07}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yolov9t-1280-fp16:
    latency_ms: {1: 25.78}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxl-640-fp16:
    latency_ms: {1: 25.45}
    source: assumed
    note: tacrodolfo/invisible-to-benchmarks (MIT); scaled from orin-nano-8gb in 25W
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-160-fp16:
    latency_ms: {1: 3.579}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-320-fp16:
    latency_ms: {1: 5.748}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-480-fp16:
    latency_ms: {1: 9.81}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-640-fp16:
    latency_ms: {1: 16.15}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-800-fp16:
    latency_ms: {1: 23.35}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-960-fp16:
    latency_ms: {1: 32.23}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-1120-fp16:
    latency_ms: {1: 44.19}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxm-1280-fp16:
    latency_ms: {1: 57.36}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-160-fp16:
    latency_ms: {1: 1.92}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-320-fp16:
    latency_ms: {1: 2.59}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-480-fp16:
    latency_ms: {1: 3.75}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-640-fp16:
    latency_ms: {1: 4.884}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-800-fp16:
    latency_ms: {1: 7.278}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-960-fp16:
    latency_ms: {1: 9.847}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-1120-fp16:
    latency_ms: {1: 12.36}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxn-1280-fp16:
    latency_ms: {1: 15.54}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-160-fp16:
    latency_ms: {1: 2.128}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-320-fp16:
    latency_ms: {1: 3.389}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-480-fp16:
    latency_ms: {1: 4.946}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-640-fp16:
    latency_ms: {1: 7.977}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-800-fp16:
    latency_ms: {1: 11.45}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-960-fp16:
    latency_ms: {1: 15.55}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-1120-fp16:
    latency_ms: {1: 20.51}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxs-1280-fp16:
    latency_ms: {1: 26.12}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-160-fp16:
    latency_ms: {1: 2.002}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-320-fp16:
    latency_ms: {1: 3.049}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-480-fp16:
    latency_ms: {1: 4.455}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-640-fp16:
    latency_ms: {1: 6.914}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-800-fp16:
    latency_ms: {1: 9.752}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-960-fp16:
    latency_ms: {1: 13.53}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-1120-fp16:
    latency_ms: {1: 17.48}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
  yoloxt-1280-fp16:
    latency_ms: {1: 22.33}
    source: assumed
    note: justincdavis/trtutils benchmarks (MIT); scaled from orin-nx-16gb in MAXN
    time_scale:
      value: 1
      source: assumed
      range: [0.84, 1.21]
