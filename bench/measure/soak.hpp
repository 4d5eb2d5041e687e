// One device under its heaviest loads, with every launch checked.
#pragma once

#include "measure/candidate.hpp"
#include "measure/tally.hpp"

namespace clsweep {

// A case that is launched again and again. Its first output is verified on the host, and each later one is
// compared with that where it lies.
class RepeatedCase {
 public:
  using Chooser = std::function<Form(const Context&)>;

  // Its launches take up to `launch_seconds`. Throws a CaseFailure, as does `launch`.
  RepeatedCase(const Context& plain, Case spec, const Chooser& choose, double launch_seconds);

  // One checked launch: its operations and its seconds.
  std::pair<double, double> launch();

  [[nodiscard]] SoakLoad& record() { return record_; }

 private:
  void build(const Form& form);

  Workload workload_;
  Context context_;
  Case spec_;
  SoakLoad record_;
  bool on_event_clock_;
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

  // `report` gets the loads as they stand and the new point, if there is one, at least once a second.
  void run(const DeviceInfo& device, double seconds, double point_seconds,
           const std::function<void(const Soak&)>& report);

  // Takes one of those steps, unless an earlier one has failed, and tells how the soak then stands.
  Soak attempt(const std::function<void()>& step);

 private:
  [[nodiscard]] Soak so_far() const;

  std::optional<Mishap> mishap_;
  std::vector<std::unique_ptr<RepeatedCase>> loads_;
  std::exception_ptr last_refusal_;
  double seconds_ = 0;
};

}  // namespace clsweep
