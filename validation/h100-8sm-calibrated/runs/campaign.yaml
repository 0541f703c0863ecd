version: 1
subject: a344ee40a4ed73dc
latency_ms: {densenet121-224: 3.4983, efficientnet-b0-384: 3.0895}
batches:
  densenet121-224: [1, 2, 3, 4, 5, 6, 7, 8]
  efficientnet-b0-384: [1, 2, 3, 4, 5, 6, 7, 8]
