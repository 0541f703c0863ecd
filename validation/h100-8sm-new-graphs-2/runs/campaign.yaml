version: 1
subject: 9847a5a583ddbf25
latency_ms: {convnext-tiny-320: 4.8122, squeezenet-1.1-640: 3.2357}
batches:
  convnext-tiny-320: [1, 2, 3, 4, 5, 6, 7, 8]
  squeezenet-1.1-640: [1, 2, 3, 4, 5, 6, 7, 8]
