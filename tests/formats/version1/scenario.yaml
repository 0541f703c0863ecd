version: 1
device: profile.yaml
power_mode: MAXN
clocks: locked
jetpack: 6.2
sharing: mps
warmup_s: 0.5
duration_s: 2
gpu: {timeslice_ms: 3, context_switch_us: 30, idle_switch_us: 20, priority_levels: 2, sm_limit: 8}
cpu: {cores: 6, interpreter_lock: false}
memory: {total_mb: 16000, system_mb: 1500, process_mb: 300}
constraints: {fault_isolation: false, per_process_profiling: false}
models:
  reader:
    latency_ms: {1: 1.1, 4: 2.6}
    layers_ms: [0.5, 0.4]
    launch_ms: 0.02
    enqueue_ms: 0.3
    memory_mb: 50
    tokens: 16
    engine: reader.onnx
    precision: int8
    input_shape: [3, 48, 96]
    cuda_graph: true
    copies: false
streams:
  - name: gate
    model: detector
    count: 2
    fps: [30, 15]
    phase_ms: [0, 5]
    jitter_ms: 1
    queue: {size: 1, drop: newest}
    max_age_ms: 100
    infer_every: 2
    priority: high
    process: main
    mps_thread_percent: 80
    muxer: {batch_size: 2, timeout_ms: 10, frames_per_source: 1}
    decode: {codec: h265, width: 1280, height: 720, hardware: true, cpu_ms: 1}
    preprocess_ms: {mean: 2, sd: 0.5}
    postprocess_ms: {min: 1, max: 2}
    pipelined: true
    cascade:
      - {model: reader, crops: {values: [0, 2], weights: [3, 1]}, infer_every: 1}
    slo: {p99_ms: 80, min_fps: 5}
  - name: text
    model: reader
    fps: 20
    arrivals: poisson
    tokens: {mean: 16}
    batching:
      max_batch: 4
      max_wait_ms: 5
      fixed: false
      preferred_sizes: [2, 4]
      instances: 2
      max_tokens: 128
      order: shortest-first
  - {name: loop, model: detector, fps: max, pause_ms: 50}
  - {name: door, model: detector, trace: run/frames.csv}
