#include "store/advice_json.hpp"

namespace clsweep {

// CLSWEEP_FIELDS for a piece of advice, whose subject's fields stand among its own.
#define CLSWEEP_ADVICE_FIELDS(Type, ...)                                                      \
  template <class F>                                                                          \
  void fields(const F& field, Type& value) { /* NOLINT(bugprone-macro-parentheses): a type */ \
    fields(field, value.subject);                                                             \
    CLSWEEP_EACH_FIELD(__VA_ARGS__)                                                           \
  }

CLSWEEP_FIELDS(Subject, file, device, device_name, workload, type, params)

template <class F>
void fields(const F& field, Comparison& comparison) {
  field("file", comparison.file);
  field("workload", comparison.spec.workload);
  field("type", comparison.spec.type);
  field("params", comparison.spec.params);
  field("size", comparison.spec.size);
  field("device", comparison.spec.device);
  field("against", comparison.against.device);
  field("ratio", comparison.ratio);
  field("low", comparison.low);
  field("high", comparison.high);
  field("verdict", comparison.verdict);
  field("paired", comparison.paired);
  field("case", comparison.spec.name);
  field("against_case", comparison.against.name);
}

CLSWEEP_ADVICE_FIELDS(Roof, gb_per_s, gops, ridge_point)
CLSWEEP_ADVICE_FIELDS(MatrixRoof, instruction, gops, margin, caveat, ordinary_gops, gb_per_s, ridge_point)
CLSWEEP_FIELDS(Level, bytes, ns, gb_per_s)
CLSWEEP_FIELDS(ClaimedCache, level, bytes)
CLSWEEP_FIELDS(Hierarchy, file, device, device_name, levels, claimed, claimed_by)
CLSWEEP_ADVICE_FIELDS(LocalAdvice, size_from, size_to, best, tied, driver_slowdown, driver_tied, worst,
                      worst_slowdown, sure)
CLSWEEP_FIELDS(PortableAdvice, file, device, dimensions, local, worst_slowdown, worst_case, sweeps)
CLSWEEP_FIELDS(Crossover, from, smallest, largest, speed_up, verdict, program_speed_up, from_size,
               smallest_size, largest_size)
CLSWEEP_ADVICE_FIELDS(OffloadAdvice, host, resident, with_transfers, launches_to_repay)
CLSWEEP_FIELDS(Leader, name, params, local, seconds, low, high, timer, gb_per_s, gops, gain, raced, tied)
CLSWEEP_FIELDS(ValueEffect, value, trials, slowdown)
CLSWEEP_FIELDS(Effect, name, verdict, values)

template <class F>
void fields(const F& field, FastestCase& value) {
  fields(field, value.subject);
  field("case", value.name);
  CLSWEEP_EACH_FIELD(size, global, local, seconds, tied, raced, audit, trials, ok_trials, valid,
                     median_seconds, best, effects)
}

CLSWEEP_ADVICE_FIELDS(Finding, name, value)
CLSWEEP_FIELDS(Question, question, command)
CLSWEEP_FIELDS(Advice, version, headline, comparisons, local_sizes, portable, offload, fastest, findings,
               roofs, matrix_roofs, hierarchy, fraction, ceiling, missing)

Json encode(const Advice& advice) { return encode<Advice>(advice); }

}  // namespace clsweep
