#include "runner/audit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/text.hpp"
#include "platform/machine.hpp"
#include "platform/pauses.hpp"
#include "platform/remedies.hpp"
#include "runner/worker_link.hpp"
#include "user_kernel/oclgrind_log.hpp"

namespace clsweep {
namespace {

// Oclgrind 21 keeps this much for each byte of global memory that it watches for races.
constexpr uint64_t race_bytes_per_byte = 50;
constexpr uint64_t most_race_bytes = 4 * GiB;
// A harmless complaint can come from every work-item, and must not crowd out the others.
constexpr uint64_t most_complaints = 50'000;

struct Look {
  OclgrindLog log;
  std::optional<std::string> hindrance;  // why it did not get to the end
};

// The first and the last work-group, on a simulated device with the real one's limits.
std::vector<std::string> oclgrind_words(const DeviceInfo& device, const std::string& log, bool for_races) {
  std::vector<std::string> words = {"oclgrind", "--quick", "--log", log};
  for (const auto& [option, number] : {std::pair{"--max-errors", most_complaints},
                                       {"--max-wgsize", device.max_work_group_size},
                                       {"--local-mem-size", device.local_memory_bytes},
                                       {"--constant-mem-size", device.constant_memory_bytes},
                                       {"--global-mem-size", device.memory_bytes}}) {
    words.insert(words.end(), {option, std::to_string(std::max<uint64_t>(number, 1))});
  }
  if (for_races) words.emplace_back("--data-races");
  return words;
}

// Where the driver chooses the local size, it may take the largest that divides the range.
Extent largest_local(const Extent& range, const DeviceInfo& device) {
  Extent local(range.size(), 1);
  for (size_t d = 0; d < range.size(); ++d) {
    local[d] = std::min(range[d], std::max<uint64_t>(device.max_work_group_size, 1));
    while (local[d] > 1 && (range[d] % local[d] != 0 || !device.admits(local))) --local[d];
  }
  return local;
}

// One launch under Oclgrind, which starts at once.
class Simulation {
 public:
  Simulation(const Tuning& tuning, const Case& spec, bool for_races)
      : tuning_(tuning), log_(tuning.campaign.user->scratch + (for_races ? "/races.log" : "/bounds.log")) {
    const Campaign& campaign = tuning.campaign;
    const DeviceInfo& device = campaign.run.device(spec.device);
    std::filesystem::remove(log_);
    link_.emplace(std::nullopt, tuning.verbose, oclgrind_words(device, log_, for_races));
    link_->send({.task = Task::audit,
                 .device = device,
                 .sampling = campaign.options.sampling,
                 .user = campaign.user->reduced_to({spec}),
                 .spec = spec});
  }

  // Waits for its end, or for an access out of bounds.
  Look outcome();

 private:
  [[nodiscard]] OclgrindLog log_so_far() const;

  const Tuning& tuning_;
  std::string log_;
  RunningWatch watch_;
  std::optional<WorkerLink> link_;
};

OclgrindLog Simulation::log_so_far() const {
  return read_oclgrind_log(std::filesystem::exists(log_) ? read_file(log_, GiB) : "",
                           std::filesystem::path(tuning_.campaign.user->path).filename().string());
}

Look Simulation::outcome() {
  constexpr double seconds_between_readings = 0.5;
  const UserKernel& user = *tuning_.campaign.user;
  const double timeout = tuning_.campaign.options.sampling.timeout_seconds;
  const Waiting waiting;
  RunningWatch since_reading;
  const auto overdue = [&]() -> std::optional<double> {
    if (interrupt_signal() != 0) throw Stopped();
    tuning_.show(watch_.seconds() / timeout, "running the fastest under Oclgrind");
    bool is_decided = false;
    if (since_reading.seconds() > seconds_between_readings) {
      is_decided = log_so_far().out_of_bounds.has_value();
      since_reading = {};
    }
    return is_decided || watch_.seconds() > timeout || tuning_.seconds_left() < 0 ? std::optional(timeout)
                                                                                  : std::nullopt;
  };
  const auto loss = link_->follow([](const Message& /*message*/) {}, overdue);
  link_.reset();
  Look look{log_so_far()};
  if (loss && loss->cause == Cause::timeout) {
    look.hindrance = tuning_.seconds_left() < 0
                         ? "the budget was spent"
                         : fmt::format("it had not finished after {:g} s, which --timeout sets", timeout);
  } else if (loss) {
    std::string what = user.with_own_name(loss->what.substr(0, 400));
    std::replace(what.begin(), what.end(), '\n', ' ');
    look.hindrance = "it " + what.substr(0, what.find_last_not_of(". ") + 1);
  } else if (look.log.fatal) {
    look.hindrance = "it cannot run this kernel: " + *look.log.fatal;
  } else if (look.log.complaints >= most_complaints) {
    look.hindrance = "it had too many complaints to list them all";
  }
  return look;
}

// What there is to say where no access was out of bounds.
std::string findings_text(const Look& bounds, const std::optional<Look>& races, uint64_t race_bytes) {
  std::vector<std::string> sentences;
  if (bounds.hindrance)
    sentences.push_back(fmt::format("Oclgrind did not look to the end, since {}.", *bounds.hindrance));
  if (races && races->log.race) sentences.push_back(*races->log.race);
  if (bounds.log.remark) sentences.push_back(*bounds.log.remark);
  const char* so_far = "Oclgrind found no access out of bounds, but did not look for races, since";
  if (races && races->hindrance && !races->log.race && !bounds.hindrance)
    sentences.push_back(fmt::format("{} {}.", so_far, *races->hindrance));
  if (!races && !bounds.hindrance) {
    sentences.push_back(fmt::format("{} that would take {} of memory. A smaller --size lets it.", so_far,
                                    bytes_text(race_bytes)));
  }
  return sentences.empty() ? "clean" : printable(fmt::format("{}", fmt::join(sentences, " ")));
}

}  // namespace

void audit(const Tuning& tuning, Result& result) {
  tuning.require_time();
  const uint64_t room = machine::free_memory_bytes() / 2;
  if (2 * result.working_set_bytes > room) {
    result.audit = "Oclgrind did not look, since the host has too little free memory for the arrays.";
    return;
  }
  Case spec = result.spec;
  std::string as_chosen;
  if (spec.local.empty()) {
    spec.local = largest_local(spec.global.value_or(spec.size), tuning.campaign.run.device(spec.device));
    as_chosen = fmt::format(" That was with the local size {}, which the driver may choose.",
                            extent_text(spec.local));
  }
  try {
    // Looking for races is many times slower, and must not cost the answer about the bounds.
    Simulation for_bounds(tuning, spec, false);
    const uint64_t race_bytes = race_bytes_per_byte * result.working_set_bytes;
    std::optional<Simulation> for_races;
    if (race_bytes <= std::min(room, most_race_bytes)) for_races.emplace(tuning, spec, true);
    const Look bounds = for_bounds.outcome();
    if (bounds.log.out_of_bounds)
      return result.fail(Cause::out_of_bounds, *bounds.log.out_of_bounds + as_chosen);
    const std::optional<Look> races = for_races ? std::optional(for_races->outcome()) : std::nullopt;
    result.audit = findings_text(bounds, races, race_bytes);
  } catch (const NoSuchProgram&) {
    result.audit = fmt::format("Oclgrind did not look, since {}", remedies::no_oclgrind);
  }
}

}  // namespace clsweep
