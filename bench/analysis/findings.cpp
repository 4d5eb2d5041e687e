#include "analysis/advice.hpp"
#include "analysis/summary.hpp"

namespace clsweep {
namespace {

using Results = std::vector<const Result*>;

// The roof that a sweep of intensities shows. Both of its limits must have been reached.
std::optional<Roof> swept_roof(const Subject& subject, const Results& results) {
  const Result* memory = nullptr;
  const Result* arithmetic = results[0];
  for (const Result* result : results) {
    const bool faster = memory == nullptr || result->gb_per_s() > memory->gb_per_s();
    if (result->regime == Regime::memory && faster) memory = result;
    if (result->gops() > arithmetic->gops()) arithmetic = result;
  }
  if (memory == nullptr || !memory->gb_per_s() || !arithmetic->gops()) return std::nullopt;
  const double bandwidth = *memory->gb_per_s();
  const double peak = *arithmetic->gops();
  const auto any = [&](auto test) { return std::any_of(results.begin(), results.end(), test); };
  const bool has_slope =
      any([&](const Result* r) { return r->regime == Regime::memory && r->gops() < 0.7 * peak; });
  const bool has_plateau = any([&](const Result* r) { return r->gb_per_s() < 0.7 * bandwidth; });
  return has_slope && has_plateau ? std::optional(Roof{subject, bandwidth, peak, peak / bandwidth})
                                  : std::nullopt;
}

std::optional<double> divergence_cost(const Results& results) {
  std::map<std::string, double> best;
  for (const Result* result : results) {
    double& gops = best[result->spec.params.contains("branch") ? result->spec.params.at("branch") : ""];
    gops = std::max(gops, result->gops().value_or(0));
  }
  if (best["uniform"] == 0 || best["alternating"] == 0) return std::nullopt;
  return best["uniform"] / best["alternating"];
}

// Where no sweep shows a roof, the device's two peaks make one.
void add_roofs_of_peaks(const Run& run, uint64_t file, Advice& advice) {
  for (const Peaks& peaks : peaks_of(run)) {
    for (const auto& [type, arithmetic] : peaks.arithmetic) {
      const auto is_known = [&, type = type](const Roof& roof) {
        return roof.subject.file == file && roof.subject.device == peaks.device->id &&
               roof.subject.type == type;
      };
      if (arithmetic == nullptr || peaks.memory == nullptr ||
          std::any_of(advice.roofs.begin(), advice.roofs.end(), is_known))
        continue;
      const double gb_per_s = *peaks.memory->gb_per_s();
      advice.roofs.push_back({subject_of(run, file, arithmetic->spec), gb_per_s, *arithmetic->gops(),
                              *arithmetic->gops() / gb_per_s});
    }
  }
}

void add_matrix_roofs(const Run& run, uint64_t file, Advice& advice) {
  for (Peaks& peaks : peaks_of(run)) {
    for (const auto& [type, best] : peaks.matrix) {
      if (best == nullptr) continue;
      MatrixRoof roof{subject_of(run, file, best->spec), best->form ? best->form->name : "", *best->gops(),
                      best->seconds->uncertainty(), caveat_of(*best)};
      if (const Result* ordinary = peaks.arithmetic[type]) roof.ordinary_gops = ordinary->gops();
      if (peaks.memory != nullptr) roof.gb_per_s = peaks.memory->gb_per_s();
      if (roof.gb_per_s) roof.ridge_point = roof.gops / *roof.gb_per_s;
      advice.matrix_roofs.push_back(std::move(roof));
    }
  }
}

}  // namespace

void add_findings(const Run& run, uint64_t file, Advice& advice) {
  const auto other_axes = [](Params params) {
    params.erase("intensity");
    params.erase("branch");
    return params;
  };
  const auto series = [&](const Case& c) {
    return std::tuple(c.workload, c.device, c.type, other_axes(c.params));
  };
  for (const Results& results : grouped(run, series)) {
    const Result& last = *results.back();
    if (last.spec.group != Group::compute) continue;
    Subject subject = subject_of(run, file, last.spec);
    subject.params = other_axes(subject.params);
    const auto add = [&](const char* name, std::optional<double> value) {
      if (value) advice.findings.push_back({subject, name, *value});
    };
    if (const auto roof = last.spec.role == Role::roofline ? swept_roof(subject, results) : std::nullopt) {
      add("ridge_point", roof->ridge_point);
      advice.roofs.push_back(*roof);
    }
    if (last.spec.role == Role::divergence) add("divergence_cost", divergence_cost(results));

    // Each variant adds in an order of its own, so each has its error, at its largest size.
    std::map<Variant, const Result*> summed;
    for (const Result* result : results) {
      if (result->metrics.contains("relative_error")) summed[result->spec.variant] = result;
    }
    for (const auto& [variant, result] : summed) {
      subject.params["variant"] = name_of(variant);
      subject.params["size"] = extent_text(result->spec.size);
      add("relative_error", result->metrics.at("relative_error"));
    }
  }
  add_roofs_of_peaks(run, file, advice);
  add_matrix_roofs(run, file, advice);
}

}  // namespace clsweep
