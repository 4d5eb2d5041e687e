#!/usr/bin/env python3
"""From a run to a DataFrame to a plot: each executor's bandwidth against the size of its arrays."""

import matplotlib.pyplot as plt

import clsweep

result = clsweep.run(workloads=["triad"], variants=["plain"], local="auto", sizes=[1 << 12, 1 << 16, 1 << 20])
result.save("triad.json")

cases = result.to_pandas()
rates = cases[cases.status == "ok"].pivot(index="elements", columns="device_name", values="gb_per_s")
print(rates.round(1))

rates.plot(logx=True, logy=True, marker="o", ylabel="GB/s", title="triad, f32")
plt.savefig("triad.png")
