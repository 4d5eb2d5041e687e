// One device under its heaviest loads, with every launch checked.
#pragma once

#include "measure/candidate.hpp"
#include "measure/tally.hpp"

namespace clsweep {

struct SoakWork {
  double ops = 0;
  Timing timing;

  // Beside a loaded CPU the wall clock also counts the worker's wait for a core. So a GPU's event clock is
  // used, as long as the quickest of these launches shows it to be true.
  [[nodiscard]] double seconds(const DeviceInfo& device) const;
  [[nodiscard]] double gops(const DeviceInfo& device) const { return ops / seconds(device) / 1e9; }
};

// A case that is launched again and again. Its first output is verified on the host, and each later one is
// compared with that where it lies.
class RepeatedCase {
 public:
  using Chooser = std::function<Form(const Context&)>;

  // Its launches take up to `launch_seconds`. Throws a CaseFailure, as does `launch`.
  RepeatedCase(const Context& plain, Case spec, const Chooser& choose, double launch_seconds);

  // One checked launch.
  SoakWork launch();

  [[nodiscard]] SoakLoad& record() { return record_; }

 private:
  void build(const Form& form);

  Workload workload_;
  Context context_;
  Case spec_;
  SoakLoad record_;
  uint64_t least_steps_ = 0;
  int long_launches_ = 0;  // in a row
  std::unique_ptr<Candidate> candidate_;
  TalliedJob comparison_;
  std::unique_ptr<Launcher> comparer_;
  TallyKeeper tally_;
};

class Soaker {
 public:
  // Adds a load, unless the device cannot run it. The first is the heaviest, and gets most of the time.
  void add(const Context& context, const Case& spec, const RepeatedCase::Chooser& choose);

  // Throws if there is no load.
  void measure_burst(const DeviceInfo& device);

  // `report` gets the loads as they stand and the new point, if there is one, at least twice a second. The
  // supervisor gives them their times, since only it can tell a pause from a stall.
  void run(const DeviceInfo& device, double seconds, double point_seconds,
           const std::function<void(const Soak&)>& report);

  // Takes one of those steps, unless an earlier one has failed, and tells how the soak then stands.
  Soak attempt(const std::function<void()>& step);

 private:
  [[nodiscard]] Soak so_far() const;

  std::optional<Mishap> mishap_;
  std::vector<std::unique_ptr<RepeatedCase>> loads_;
  std::exception_ptr last_refusal_;
};

}  // namespace clsweep
