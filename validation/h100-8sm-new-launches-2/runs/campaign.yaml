version: 1
subject: 436968a60469d251
latency_ms: {resnext50-512: 5.8559, googlenet-384: 6.9979}
batches:
  resnext50-512: [1, 2, 3, 4, 5, 6, 7, 8]
  googlenet-384: [1, 2, 3, 4, 5, 6, 7, 8]
