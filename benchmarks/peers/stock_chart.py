"""One textual-plotext chart, of two 200-point lines and 60 points, which changes at each key."""

import math

from textual.app import App
from textual_plotext import PlotextPlot


class Stock(App):
    phase = 0

    def compose(self):
        yield PlotextPlot()

    def on_mount(self):
        self.on_key()

    def on_key(self):
        self.phase += 0.1
        chart, x = self.query_one(PlotextPlot), [n / 20 for n in range(200)]
        chart.plt.clear_data()
        chart.plt.title("ready")
        for wave in (math.sin, math.cos):
            chart.plt.plot(x, [wave(value + self.phase) for value in x])
        chart.plt.scatter(x[:180:3], [math.sin(7 * value) for value in x[:180:3]])
        chart.refresh()


Stock().run()
