#include "store/advice_json.hpp"

namespace clsweep {

template <class F>
void fields(const F& field, Subject& subject) {
  field("file", subject.file);
  field("device", subject.device);
  field("device_name", subject.device_name);
  field("workload", subject.workload);
  field("type", subject.type);
  field("params", subject.params);
}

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

template <class F>
void fields(const F& field, Roof& roof) {
  fields(field, roof.subject);
  field("gb_per_s", roof.gb_per_s);
  field("gops", roof.gops);
  field("ridge_point", roof.ridge_point);
}

template <class F>
void fields(const F& field, LocalAdvice& advice) {
  fields(field, advice.subject);
  field("size_from", advice.size_from);
  field("size_to", advice.size_to);
  field("best", advice.best);
  field("tied", advice.tied);
  field("driver_slowdown", advice.driver_slowdown);
  field("driver_tied", advice.driver_tied);
  field("worst", advice.worst);
  field("worst_slowdown", advice.worst_slowdown);
  field("sure", advice.sure);
}

template <class F>
void fields(const F& field, PortableAdvice& advice) {
  field("file", advice.file);
  field("device", advice.device);
  field("dimensions", advice.dimensions);
  field("local", advice.local);
  field("worst_slowdown", advice.worst_slowdown);
  field("worst_case", advice.worst_case);
  field("sweeps", advice.sweeps);
}

template <class F>
void fields(const F& field, Crossover& crossover) {
  field("from", crossover.from);
  field("smallest", crossover.smallest);
  field("largest", crossover.largest);
  field("speed_up", crossover.speed_up);
  field("verdict", crossover.verdict);
  field("program_speed_up", crossover.program_speed_up);
}

template <class F>
void fields(const F& field, OffloadAdvice& advice) {
  fields(field, advice.subject);
  field("host", advice.host);
  field("resident", advice.resident);
  field("with_transfers", advice.with_transfers);
  field("launches_to_repay", advice.launches_to_repay);
}

template <class F>
void fields(const F& field, FastestCase& fastest) {
  fields(field, fastest.subject);
  field("size", fastest.size);
  field("local", fastest.local);
  field("seconds", fastest.seconds);
  field("tied", fastest.tied);
}

template <class F>
void fields(const F& field, Finding& finding) {
  fields(field, finding.subject);
  field("name", finding.name);
  field("value", finding.value);
}

template <class F>
void fields(const F& field, Question& question) {
  field("question", question.question);
  field("command", question.command);
}

template <class F>
void fields(const F& field, Advice& advice) {
  field("version", advice.version);
  field("headline", advice.headline);
  field("comparisons", advice.comparisons);
  field("local_sizes", advice.local_sizes);
  field("portable", advice.portable);
  field("offload", advice.offload);
  field("fastest", advice.fastest);
  field("findings", advice.findings);
  field("roofs", advice.roofs);
  field("fraction", advice.fraction);
  field("ceiling", advice.ceiling);
  field("missing", advice.missing);
}

Json encode(const Advice& advice) { return encode<Advice>(advice); }

}  // namespace clsweep
