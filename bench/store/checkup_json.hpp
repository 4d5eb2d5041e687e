// The member `check` of a result file. Workers send its parts in the same form.
#pragma once

#include "store/json.hpp"

namespace clsweep {

CLSWEEP_FIELDS(PcieLink, generation, width)
CLSWEEP_FIELDS(Reading, celsius, watts, clock_mhz, memory_clock_mhz, throttles, link)
CLSWEEP_FIELDS(ErrorCounts, corrected, uncorrected, remapped_rows, remap_pending, remap_failed)
CLSWEEP_FIELDS(SensorState, sources, hints, power_limit_w, default_power_limit_w, slowdown_celsius,
               max_clock_mhz, card_link, slot_link, free_memory_bytes, errors)
CLSWEEP_FIELDS(HealthFinding, test, verdict, cause, message)
CLSWEEP_FIELDS(Mishap, cause, reason)
CLSWEEP_FIELDS(BadWord, offset, expected, found)
CLSWEEP_FIELDS(MemoryTest, through, free_bytes, wanted_bytes, bytes, buffers, shortfall, patterns,
               patterns_done, gb_per_s, pattern, bad_words, examples, mishap)
CLSWEEP_FIELDS(SoakLoad, workload, role, type, form, burst_gops, launches, launch_seconds, sustained_gops)
CLSWEEP_FIELDS(SoakPoint, at_seconds, gops, reading)
CLSWEEP_FIELDS(Soak, start_seconds, planned_seconds, seconds, longest_silence_seconds, loads, points, mishap,
               fell_at_seconds)
CLSWEEP_FIELDS(Examination, device, name, verdict, findings, memory, soak, before, after, sensor_mishap)
CLSWEEP_FIELDS(Checkup, verdict, interrupted, devices, problems)

}  // namespace clsweep
