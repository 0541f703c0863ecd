# Four processes on two cores.
device: ../../h100-8sm-calibrated/profile.yaml
warmup_s: 0.5
duration_s: 8
sharing: time-slicing
cpu: {cores: 2}
streams:
  - name: cameras
    model: efficientnet-b0-384
    count: 4
    fps: 20
    preprocess_ms: 12
    cascade:
      - {model: densenet121-224, crops: 1}
