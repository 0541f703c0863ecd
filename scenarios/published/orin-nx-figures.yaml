# The two tables of a blog article on time-slicing against MPS on an Orin NX 16GB: published, and
# unverified. Fit them with: jetplan calibrate --summary orin-nx-figures.yaml -o article.yaml
source: published
fit:
  detector time alone (ms): {keys: [models.yolov8n-int8-fitted.latency_ms], range: [5, 9]}
  classifier time alone (ms): {keys: [models.resnet18-fp16-fitted.latency_ms], range: [1.5, 4]}
  their standard deviation, as a share:
    keys: [models.yolov8n-int8-fitted.noise, models.resnet18-fp16-fitted.noise]
    range: [0, 0.25]
  share of the GPU left free:
    keys: [models.yolov8n-int8-fitted.overlap, models.resnet18-fp16-fitted.overlap]
    range: [0, 0.5]
  classifier kernels: {keys: [models.resnet18-fp16-fitted.kernel_count], range: [20, 120]}
  detector host time (ms): {keys: [streams.detect.pause_ms.mean], range: [12, 30]}
  its standard deviation (ms): {keys: [streams.detect.pause_ms.sd], range: [0.1, 12]}
  classifier host time (ms): {keys: [streams.classify.pause_ms], range: [0, 8]}
rows:
  - {scenario: orin-nx-yolo-4.yaml, set: {sharing: time-slicing}, gpu_busy: 0.91,
     streams: {detect: {fps: 112.3, p99_ms: 24.7}}}
  - {scenario: orin-nx-yolo-6.yaml, set: {sharing: time-slicing}, gpu_busy: 0.94,
     streams: {detect: {fps: 128.5, p99_ms: 38.2}}}
  - {scenario: orin-nx-yolo-8.yaml, set: {sharing: time-slicing}, gpu_busy: 0.96,
     streams: {detect: {fps: 131.7, p99_ms: 56.3}}}
  - {scenario: orin-nx-yolo-4.yaml, set: {sharing: mps}, gpu_busy: 0.88,
     streams: {detect: {fps: 118.7, p99_ms: 20.1}}}
  - {scenario: orin-nx-yolo-6.yaml, set: {sharing: mps}, gpu_busy: 0.92,
     streams: {detect: {fps: 142.2, p99_ms: 26.8}}}
  - {scenario: orin-nx-yolo-8.yaml, set: {sharing: mps}, gpu_busy: 0.97,
     streams: {detect: {fps: 156.4, p99_ms: 33.4}}}
  - {scenario: orin-nx-mixed.yaml, set: {sharing: time-slicing},
     streams: {detect: {fps: 82.4, p99_ms: 45.2}, classify: {fps: 178.3, p99_ms: 18.7}}}
  - {scenario: orin-nx-mixed.yaml, set: {sharing: mps},
     streams: {detect: {fps: 93.1, p99_ms: 31.5}, classify: {fps: 189.6, p99_ms: 14.2}}}
