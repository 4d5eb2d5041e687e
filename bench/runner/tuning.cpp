#include "runner/tuning.hpp"

#include "runner/worker_link.hpp"

namespace clsweep {

void Tuning::require_time() const {
  if (interrupt_signal() != 0 || seconds_left() < 0) throw Stopped();
}

std::vector<std::vector<Result*>> rivals_in(Run& run) {
  std::map<std::tuple<std::string, Extent, bool>, std::vector<Result*>> by_setting;
  for (Result& result : run.results) {
    if (result.ok())
      by_setting[{result.spec.device, result.spec.size, result.spec.cold()}].push_back(&result);
  }
  std::vector<std::vector<Result*>> groups;
  groups.reserve(by_setting.size());
  for (auto& [setting, rivals] : by_setting) groups.push_back(std::move(rivals));
  return groups;
}

}  // namespace clsweep
