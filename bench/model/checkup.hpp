// What `clsweep check` finds out about each device, and its verdicts.
#pragma once

#include "model/errors.hpp"
#include "model/readings.hpp"
#include "model/types.hpp"

namespace clsweep {

enum class HealthTest { speed, link, memory, soak, sensors };
constexpr auto names(HealthTest /*tag*/) { return std::array{"speed", "link", "memory", "soak", "sensors"}; }

// From the best to the worst. Only a finding can be `unknown`.
enum class Health { unknown, pass, warn, fail };
constexpr auto names(Health /*tag*/) { return std::array{"unknown", "pass", "warn", "fail"}; }

struct HealthFinding {
  HealthTest test = HealthTest::speed;
  Health verdict = Health::unknown;
  std::string cause;  // a code for programs, such as narrow_link
  std::string message;
};

// What ended a test early: a wrong answer, a crash, a hang, an interrupt, or a device that cannot run it.
struct Mishap {
  Cause cause = Cause::interrupted;
  std::string reason;
};

// 32 bits that differ from what they should be.
struct BadWord {
  uint64_t offset = 0;  // in bytes, from the start of all that was tested
  uint32_t expected = 0;
  uint32_t found = 0;
};

// It stops after the first pattern that shows a bad word.
struct MemoryTest {
  std::optional<std::string> through;  // the device that tested it, where that is another on the same memory
  uint64_t free_bytes = 0;
  uint64_t wanted_bytes = 0;
  uint64_t bytes = 0;
  uint64_t buffers = 0;
  std::optional<std::string> shortfall;  // a sentence on why `bytes` is less than was wanted
  uint64_t patterns = 0;
  uint64_t patterns_done = 0;
  std::optional<double> gb_per_s;  // written and read, if every pattern came back right
  std::string pattern;             // the last that was begun
  uint64_t bad_words = 0;
  std::vector<BadWord> examples;  // some of them, lowest offset first
  std::optional<Mishap> mishap;
};

// One of the kernels that take turns in a soak.
struct SoakLoad {
  std::string workload;
  Role role = Role::arithmetic;
  Type type = Type::f32;
  std::string form;
  double burst_gops = 0;                 // of the same launches, before the soak and on a device at rest
  uint64_t launches = 0;                 // each was checked, and was right
  double launch_seconds = 0;             // what one took in the burst
  std::optional<double> sustained_gops;  // in the soak's second half; only if it ran to its end
};

// A stretch of a soak.
struct SoakPoint {
  double at_seconds = 0;     // its end, from the start of the soak of all devices
  std::vector<double> gops;  // of each load, while its launches ran
  Reading reading;
};

struct Soak {
  double start_seconds = 0;    // not 0 for an executor that waited for its turn on the CPU
  double planned_seconds = 0;  // its own share
  double seconds = 0;
  double longest_silence_seconds = 0;  // a working device reports twice a second
  std::vector<SoakLoad> loads;         // the heaviest first; none if they could not be prepared
  std::vector<SoakPoint> points;
  std::optional<Mishap> mishap;  // for a wrong answer it names the launch and the word
  // From then on it stayed slower than its burst. On the scale of `at_seconds`.
  std::optional<double> fell_at_seconds;
};

// A test that is missing was switched off, or was not reached before an interrupt.
struct Examination {
  std::string device;
  std::string name;  // as the text calls it
  Health verdict = Health::warn;
  std::vector<HealthFinding> findings;
  std::optional<MemoryTest> memory;
  std::optional<Soak> soak;
  std::optional<SensorState> before;
  std::optional<SensorState> after;
  std::optional<Mishap> sensor_mishap;  // the worker that read them crashed or hung
};

struct Checkup {
  Health verdict = Health::warn;
  bool interrupted = false;
  std::vector<Examination> devices;
  std::vector<std::string> problems;  // sentences on what lowers the verdict and concerns no listed device
};

}  // namespace clsweep
