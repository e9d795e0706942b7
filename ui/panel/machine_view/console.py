"""The operator's console, and the recorder that draws the learning curve."""

import math
from functools import partial

from mark1.ui.panel.kit import Area, Axis, Button, Chart, Keys, Plot, Series, Slider, Widget, theme
from mark1.ui.panel.model.bench import SPEEDS, Bench
from mark1.ui.panel.model.guide import time_to_train
from mark1.ui.panel.model.runner import Runner
from mark1.ui.panel.words import words

_MOST_POINTS = 100


def layout(bench: Bench, area: Area) -> list[Widget]:
    main = area.cut_top(42, gap=7) if bench.shows("speed") else area.inset(0, 22)
    widgets: list[Widget] = []
    if bench.shows("teach"):
        widgets.append(
            Button(
                main.cut_right(main.units[0] / 2 - 2, gap=4),
                lambda: words("console.teach", name=bench.machine.classes[bench.chosen_class]),
                bench.teach,
                hint=words("console.teach_hint"),
            )
        )
    widgets.append(
        Button(
            main,
            lambda: words("console.stop" if bench.training else "console.train"),
            partial(_train_or_stop, bench),
            lit=lambda: bench.training or time_to_train(bench),
            size=16,
            hint=words("console.train_hint"),
        )
    )
    return widgets + (_pace(bench, area) if bench.shows("speed") else [])


def curve(bench: Bench, area: Area) -> Widget:
    def plot() -> Plot:
        shares = bench.curve
        last = 10 * 2 ** math.ceil(math.log2(max(len(shares) / 10, 1)))
        passes = range(len(shares), 0, -1 - len(shares) // _MOST_POINTS)
        line = Series(passes, [100 * shares[n - 1] for n in passes], theme.NEON)
        return Plot(
            Axis(words("console.curve_x"), range(0, last + 1, last // 5)),
            Axis(words("console.curve_y"), (0, 50, 100), "{:g}%".format),
            [line, line._replace(style="dots")] if len(shares) <= 20 else [line],
            "" if shares or bench.training else words("console.curve_empty"),
        )

    return Chart(area, plot, hint=words("console.curve_hint"))


def keys(bench: Bench) -> Keys:
    def shift_gear(by: int) -> None:
        bench.speed = SPEEDS[min(max(SPEEDS.index(bench.speed) + by, 0), len(SPEEDS) - 1)]

    return {
        "t": partial(_train_or_stop, bench),
        "h": bench.teach,
        "space": partial(_pause_or_run, bench),
        ",": partial(bench.step, Runner.step_event),
        ".": partial(bench.step, Runner.step_exposure),
        "-": partial(shift_gear, -1),
        **dict.fromkeys("+=", partial(shift_gear, 1)),
    }


def _pace(bench: Bench, area: Area) -> list[Widget]:
    pause, *steps = area.cut_top(27, gap=10).columns(0.8, 1, 1, gap=4)
    step_by = {"event": Runner.step_event, "exposure": Runner.step_exposure}
    return [
        Button(
            pause,
            lambda: words("console.run" if bench.paused else "console.pause"),
            partial(_pause_or_run, bench),
            lit=lambda: bench.paused,
            hint=words("console.pause_hint"),
        ),
        *(
            Button(
                place,
                words(f"console.{name}"),
                partial(bench.step, by),
                hint=words(f"console.{name}_hint"),
            )
            for place, (name, by) in zip(steps, step_by.items(), strict=True)
        ),
        Slider(
            area.cut_top(36),
            words("console.speed"),
            SPEEDS,
            lambda: bench.speed,
            lambda speed: setattr(bench, "speed", speed),
            show=_speed_in_words,
            hint=words("console.speed_hint"),
        ),
    ]


def _speed_in_words(speed: float) -> str:
    if speed < 1:
        return words("console.slow", times=1 / speed)
    key = {1: "real_time", math.inf: "flat_out"}.get(speed, "fast")
    return words(f"console.{key}", times=speed)


def _train_or_stop(bench: Bench) -> None:
    bench.stop() if bench.training else bench.train()


def _pause_or_run(bench: Bench) -> None:
    bench.paused = not bench.paused
