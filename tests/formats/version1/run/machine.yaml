version: 1
hardware: Orin NX
sms: 8
power_mode: MAXN
clocks: locked
jetpack: "6.2"
temperature_c: {min: 50, mean: 55, max: 61}
throttled: []
engines: {detector: tensorrt}
