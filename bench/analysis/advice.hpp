// The decisions that results support. Pure functions of one or more runs.
#pragma once

#include <span>

#include "analysis/comparisons.hpp"
#include "analysis/effects.hpp"

namespace clsweep {

// What a piece of advice is about.
struct Subject {
  uint64_t file = 0;  // among the runs given
  std::string device;
  std::string device_name;
  std::string workload;
  Type type = Type::i32;
  Params params;

  bool operator==(const Subject&) const = default;
};

// A slowdown is a time divided by the best time: 2 is half the speed.
struct LocalAdvice {
  Subject subject;
  Extent size_from;
  Extent size_to;
  Extent best;
  std::vector<Extent> tied;  // besides the best
  std::optional<double> driver_slowdown;
  bool driver_tied = false;
  Extent worst;
  double worst_slowdown = 1;
  bool sure = true;  // there were samples enough for an interval
};

// The local size whose worst slowdown is least, on one device or on "all".
struct PortableAdvice {
  std::optional<uint64_t> file;
  std::string device;
  uint64_t dimensions = 1;
  Extent local;
  double worst_slowdown = 1;
  std::string worst_case;
  uint64_t sweeps = 0;
  Subject worst_subject;  // these two are `worst_case` in parts, and are not stored
  Extent worst_size;
};

// The comparisons of a device with a host, over the sizes that both ran.
struct Crossover {
  std::optional<uint64_t> from;  // the size from which it is faster at every size that was run
  uint64_t smallest = 0;
  uint64_t largest = 0;
  double speed_up = 0;                 // at the largest size
  Verdict verdict = Verdict::unknown;  // likewise
  std::optional<double> program_speed_up;

  // The first three count elements. These are the same sizes with their shapes.
  std::optional<Extent> from_size;
  Extent smallest_size;
  Extent largest_size;
};

struct OffloadAdvice {
  Subject subject;
  std::string host;
  Crossover resident;
  std::optional<Crossover> with_transfers;
  std::optional<uint64_t> launches_to_repay;  // at the largest size of with_transfers
};

// One of the best cases of a user's kernel.
struct Leader {
  std::string name;
  Params params;
  Extent local;
  double seconds = 0;
  double low = 0;
  double high = 0;
  std::optional<Timer> timer;
  std::optional<double> gb_per_s;
  std::optional<double> gops;
  double gain = 1;  // the median trial's time over this one's
  bool raced = true;
  bool tied = false;  // with the winner

  [[nodiscard]] double uncertainty() const { return Estimate{seconds, low, low, high}.uncertainty(); }
};

// A user's kernel: the best combination of macros and local size.
struct FastestCase {
  Subject subject;
  Extent size;
  Extent local;
  double seconds = 0;
  std::vector<std::string> tied;
  std::string name;
  std::optional<Extent> global;
  bool raced = true;
  std::optional<std::string> audit;
  uint64_t trials = 0;
  uint64_t ok_trials = 0;
  std::optional<uint64_t> valid;
  double median_seconds = 0;
  std::vector<Leader> best;  // the winner, the other raced cases, and then the fastest of the rest
  std::vector<Effect> effects;
};

// A figure that takes several cases to work out: ridge_point, divergence_cost or relative_error.
struct Finding {
  Subject subject;
  std::string name;
  double value = 0;
};

// The two limits of a device's roofline in one type. They meet at the ridge point, in operations per byte.
struct Roof {
  Subject subject;
  double gb_per_s = 0;
  double gops = 0;
  double ridge_point = 0;
};

// The peak of a device's matrix units in one type. It is no Roof, since ordinary code cannot reach it.
struct MatrixRoof {
  Subject subject;
  std::string instruction;
  double gops = 0;
  double margin = 0;  // the larger side of its interval, as a share of it
  std::string caveat;
  std::optional<double> ordinary_gops;  // the arithmetic peak of the same type
  std::optional<double> gb_per_s;       // the memory peak
  std::optional<double> ridge_point;
};

struct Level {
  std::optional<uint64_t> bytes;  // where it ends; none for memory
  std::optional<double> ns;
  std::optional<double> gb_per_s;
};

struct ClaimedCache {
  std::optional<uint64_t> level;  // OpenCL does not say
  uint64_t bytes = 0;
};

// The levels that a device's curves show, nearest first, beside the caches that it is said to have.
struct Hierarchy {
  uint64_t file = 0;
  std::string device;
  std::string device_name;
  std::vector<Level> levels;
  std::vector<ClaimedCache> claimed;
  std::optional<std::string> claimed_by;  // "hwloc", for the caches that one core can use, or "driver"
};

struct Question {
  std::string question;
  std::string command;
};

// A device as the text for people has it.
struct NamedDevice {
  uint64_t file = 0;
  std::string id;
  std::string name;  // no other device of its run has it
  std::string description;
  bool is_host = false;
  bool is_cpu = false;
};

struct Advice {
  uint64_t version = 2;  // the scripts ask the program again about a file whose advice is older
  std::vector<std::string> headline;
  std::vector<Comparison> comparisons;
  std::vector<LocalAdvice> local_sizes;
  std::vector<PortableAdvice> portable;
  std::vector<OffloadAdvice> offload;
  std::vector<FastestCase> fastest;
  std::vector<Finding> findings;
  std::vector<Roof> roofs;
  std::vector<MatrixRoof> matrix_roofs;
  std::vector<Hierarchy> hierarchy;
  std::optional<double> fraction;
  std::optional<double> ceiling;  // of the whole program's speed-up
  std::vector<Question> missing;

  // Not stored: the names of the runs and their devices, and what a reader must know before trusting the
  // rest.
  std::vector<std::string> doubts;
  std::vector<std::string> runs;
  std::vector<NamedDevice> devices;

  [[nodiscard]] const NamedDevice& device(uint64_t file, const std::string& id) const;

  // The text, after its run's name if there are several runs.
  [[nodiscard]] std::string in_run(uint64_t file, const std::string& text) const;

  // A device's name among those of all the runs.
  [[nodiscard]] std::string label(uint64_t file, const std::string& id) const {
    return in_run(file, device(file, id).name);
  }
  [[nodiscard]] std::string label(const Subject& subject) const {
    return label(subject.file, subject.device);
  }
};

// `fraction` is the share of a program that is offloaded, for Amdahl's law. A run without a label is called
// by its file's stem.
Advice advise(std::span<const Run> runs, std::optional<double> fraction = std::nullopt,
              const std::vector<std::string>& file_stems = {});

// The warm comparisons of two executors in one workload and type, by the number of elements. Of several at
// one size (modes of copying, numbers of threads), that which is best for the first executor.
using SpeedUps = std::map<uint64_t, const Comparison*>;
struct Rivalry {
  SpeedUps resident;  // never empty
  SpeedUps with_copies;
};
std::vector<Rivalry> rivalries_of(const Advice& advice, uint64_t file);

// One core's caches, as conditions of a run. Other devices than the serial host list the totals of all cores,
// which do not say how they are shared.
Facts core_cache_facts(const DeviceInfo& serial);

// The parts of advise().
Subject subject_of(const Run& run, uint64_t file, const Case& spec);
void add_names(std::span<const Run> runs, const std::vector<std::string>& file_stems, Advice& advice);
void add_fastest(const Run& run, uint64_t file, Advice& advice);
void advise_on_local_sizes(std::span<const Run> runs, Advice& advice);  // after add_fastest
void advise_on_offloading(const Run& run, uint64_t file, Advice& advice);
void add_findings(const Run& run, uint64_t file, Advice& advice);
void add_hierarchies(const Run& run, uint64_t file, Advice& advice);

}  // namespace clsweep
