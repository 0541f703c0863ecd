"""Measure Ultralytics' own `predict` loop on a GPU. It needs Ultralytics, PyTorch and pycuda.

    python measure.py networks OUT.csv NAME-SIZE-PRECISION-SMS...
    python measure.py runs OUT_FOLDER SCENARIO...

A scenario's model is a YAML name of Ultralytics', with `-SIZE` unless that is 640. The weights are
random. Each stream is a blocking loop on a 1080p frame: a process of its own under
`time-slicing`, and otherwise a thread on the one CUDA stream. These runs record no throttling, so
check with `jetplan doctor` before and after.
"""

import logging
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

os.environ["YOLO_OFFLINE"] = "true"

SMS = 8
STAGES = ("preprocess", "inference", "postprocess")
FRAME = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
Row = dict[str, Any]


@cache
def _stream(sms: int) -> Any:
    import torch
    from jetplan.hwrun.engines.cuda import CudaDevice

    device = CudaDevice()
    stream = device.stream(sm_limit=sms)
    device.context.pop()  # PyTorch makes the same context current, in whichever thread
    external: Any = torch.cuda.ExternalStream(stream.handle)
    external.owner = stream
    return external


@cache
def _predictor(model: str, copy: int, half: bool = True, sms: int = SMS) -> Callable[..., Any]:
    import torch
    from ultralytics import RTDETR, YOLO

    name, _, size = model.rpartition("-")
    if not size.isdigit():
        name, size = model, "640"
    network = (RTDETR if name.startswith("rtdetr") else YOLO)(f"{name}.yaml")

    def predict(verbose: bool = False, imgsz: int = int(size)) -> Any:
        torch.cuda.set_stream(_stream(sms))
        return network.predict(FRAME, imgsz=imgsz, half=half, device=0, verbose=verbose)[0]

    for _ in range(3):
        predict()
    vars(predict)["network"] = network
    return predict


def _time_network(spec: str) -> Row:
    """Return the logged times, the host's time to launch, and the kernels' time as one graph."""
    import torch

    model, precision, sms = spec.rsplit("-", 2)
    predict = _predictor(model, 0, precision == "fp16", int(sms))
    speeds = pd.DataFrame([predict().speed for _ in range(37)][7:]).median()
    predictor, stream = vars(predict)["network"].predictor, _stream(int(sms))
    image, launches_ms = predictor.preprocess([FRAME]), []
    with torch.inference_mode():
        for _ in range(20):
            stream.synchronize()
            began = time.perf_counter()
            predictor.inference(image)
            launches_ms.append(1000 * (time.perf_counter() - began))
        queued_ms = []
        for _ in range(5):  # behind a long kernel, every kernel is queued before it is due
            start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
            torch.cuda._sleep(50_000_000)
            start.record()
            predictor.inference(image)
            end.record()
            end.synchronize()
            queued_ms.append(start.elapsed_time(end))
    rested_ms = []
    for _ in range(10):
        time.sleep(0.03)
        rested_ms.append(sum(predict().speed.values()))
    return {
        "network": model.rpartition("-")[0],
        "height": image.shape[2],
        "width": image.shape[3],
        "precision": precision,
        "sms": int(sms),
        **{f"{stage}_ms": speeds[stage] for stage in STAGES},
        "rested_ms": np.median(rested_ms),
        "enqueue_ms": np.median(launches_ms),
        "kernels_ms": np.median(queued_ms),
    }


def _loop(stream: Row, zero_s: float, end_ms: float) -> list[Row]:
    def now_ms() -> float:
        return 1000 * (time.monotonic() - zero_s)

    predict, rows = _predictor(stream["model"], stream["copy"]), []
    arrival_ms = stream["phase_ms"]
    while arrival_ms < end_ms:
        time.sleep(max(arrival_ms - now_ms(), 0) / 1000)
        start_ms, speed = now_ms(), predict().speed
        times = {"arrival_ms": arrival_ms, "start_ms": start_ms, "end_ms": now_ms(), "batch": 1}
        rows.append({"stream": stream["name"], **times, **{f"{s}_ms": speed[s] for s in STAGES}})
        arrival_ms = now_ms() if stream["fps"] == "max" else arrival_ms + 1000 / stream["fps"]
    return rows


@cache
def _thread(place: int) -> ThreadPoolExecutor:
    """Threads are kept, since cuDNN plans each convolution anew in each."""
    return ThreadPoolExecutor(1)


def _warm_up(stream: Row) -> None:
    predict = _predictor(stream["model"], stream["copy"])
    for _ in range(5):
        predict()


def _load(streams: list[Row]) -> None:
    for place, stream in enumerate(streams):
        _thread(place).submit(_warm_up, stream).result()


def _serve(streams: list[Row], zero_s: float, end_ms: float) -> list[Row]:
    loops = [_thread(n).submit(_loop, each, zero_s, end_ms) for n, each in enumerate(streams)]
    return [row for loop in loops for row in loop.result()]


def _write_log(model: str, path: Path) -> None:
    predict, handler = _predictor(model, 0), logging.FileHandler(path)
    logging.getLogger("ultralytics").addHandler(handler)
    for _ in range(100):
        predict(verbose=True)
    logging.getLogger("ultralytics").removeHandler(handler)


def _streams(scenario: Row) -> list[Row]:
    streams = []
    for entry in scenario["streams"]:
        for index in range(entry["count"]):
            own = {"name": f"{entry['name']}/{index}", "model": entry["model"], "phase_ms": 0.0}
            own |= {key: entry[key][index] for key in ("fps", "phase_ms") if "phase_ms" in entry}
            copy = index if scenario["sharing"] == "single-process" else 0
            streams.append({"fps": "max", "copy": copy, **own})
    return streams


def _worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def measure_runs(out: Path, files: list[Path]) -> None:
    """Write a run folder for each scenario file, and each model's console output alone."""
    scenarios = {file.stem: yaml.safe_load(file.read_text()) for file in files}
    workers = [_worker() for _ in range(max(len(_streams(s)) for s in scenarios.values()))]
    for name, scenario in scenarios.items():
        streams = _streams(scenario)
        shares = [streams] if scenario["sharing"] == "single-process" else [[s] for s in streams]
        jobs = list(zip(workers, shares, strict=False))
        for loading in [worker.submit(_load, share) for worker, share in jobs]:
            loading.result()
        times = time.monotonic() + 0.1, 1000 * (scenario["warmup_s"] + scenario["duration_s"])
        served = [worker.submit(_serve, share, *times) for worker, share in jobs]
        frames = pd.DataFrame([row for each in served for row in each.result()])
        (folder := out / "mixes" / name).mkdir(parents=True)
        (folder / "scenario.yaml").write_text(yaml.safe_dump(scenario, sort_keys=False))
        frames.sort_values("arrival_ms").round(3).to_csv(folder / "frames.csv.gz", index=False)
    (out / "logs").mkdir(exist_ok=True)
    for model in {entry["model"] for each in scenarios.values() for entry in each["streams"]}:
        workers[0].submit(_write_log, model, out / "logs" / f"{model}.log").result()


def measure_networks(out: Path, specs: list[str]) -> None:
    """Write a table with a row for each network alone."""
    rows = []
    for spec in specs:
        rows.append(_time_network(spec))
        pd.DataFrame(rows).round(3).to_csv(out, index=False)


if __name__ == "__main__":
    if sys.argv[1] == "networks":
        measure_networks(Path(sys.argv[2]), sys.argv[3:])
    else:
        measure_runs(Path(sys.argv[2]), list(map(Path, sys.argv[3:])))
