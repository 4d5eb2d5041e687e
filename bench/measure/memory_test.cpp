#include "measure/memory_test.hpp"

#include <fmt/format.h>

#include <bit>

#include "measure/fixture.hpp"
#include "measure/tally.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"

namespace clsweep {
namespace {

using reference::Pattern;

// Far larger than a cache. Larger ones make the launches' own cost small, and the share less exact.
constexpr uint64_t least_buffer_bytes = 256 * MiB;
constexpr uint64_t most_buffer_bytes = 2 * GiB;

// What is left to the other programs and to the driver, whatever share was asked for.
uint64_t spared_bytes(uint64_t free_bytes, bool of_host) {
  if (of_host) return std::max(256 * MiB, free_bytes / 10);
  return std::max(std::min(256 * MiB, free_bytes / 8), free_bytes / 50);
}

struct NamedPattern {
  std::string name;
  Pattern pattern;

  // For the buffer that starts at this word of the memory. No buffer crosses a multiple of 2^32.
  [[nodiscard]] Pattern from(uint64_t word) const {
    Pattern placed = pattern;
    placed.first = static_cast<uint32_t>(word);
    if (pattern.kind != Pattern::Kind::walking_bits)
      placed.key += 0x9E3779B9U * static_cast<uint32_t>(word >> 32);
    return placed;
  }
};

std::vector<NamedPattern> memory_patterns(uint64_t seed) {
  std::vector<NamedPattern> all;
  const auto add = [&](const std::string& name, Pattern::Kind kind, uint32_t key) {
    all.push_back({name, {.kind = kind, .key = key}});
    all.push_back({"inverted " + name, {.kind = kind, .key = key, .inverse = UINT32_MAX}});
  };
  add("own address", Pattern::Kind::own_address, 0);
  add("random", Pattern::Kind::random, reference::Random(seed, 0).bits(0));
  // Each bit takes its turn as the only one of its byte.
  for (uint32_t shift = 0; shift < 8; ++shift) add("walking bits", Pattern::Kind::walking_bits, shift);
  return all;
}

class MemoryTester {
 public:
  MemoryTester(const DeviceInfo& device, Executor& executor, MemoryTest& test,
               const std::function<void(const MemoryTest&)>& report)
      : device_(device), workspace_(executor.new_workspace()), test_(test), report_(report) {}

  // A driver may keep a device's buffers in the host's memory too, so that is watched on every device.
  void allocate(const MemoryPlan& plan) {
    uint64_t host_free = machine::free_memory_bytes();
    const uint64_t spared = spared_bytes(host_free, true);
    uint64_t host_cost = device_.uses_host_memory() ? plan.buffer_bytes : 0;
    while (buffers_.size() < plan.buffers) {
      if (host_cost > 0 && host_free < spared + host_cost) {
        test_.shortfall = "More would have left the host short of memory.";
        return;
      }
      const Array buffer{.name = fmt::format("memory {}", buffers_.size()),
                         .access = Access::read_write,
                         .type = Type::u32,
                         .length = plan.buffer_bytes / 4};
      try {
        write(buffer, {});
      } catch (const DriverFailure& failure) {
        // NVIDIA's driver may give this code for either. If a kernel has failed, so will the next.
        const std::string reason = failure.what();
        if (buffers_.empty() ||
            !(names_a_shortage(reason) || reason.find("CL_OUT_OF_RESOURCES") != std::string::npos))
          throw;
        test_.shortfall = fmt::format("The driver gave no more: {}", reason);
        return;
      }
      buffers_.push_back(buffer);
      test_.buffers = buffers_.size();
      test_.bytes += plan.buffer_bytes;
      const uint64_t before = std::exchange(host_free, machine::free_memory_bytes());
      if (before > host_free + plan.buffer_bytes / 2) host_cost = plan.buffer_bytes;
    }
  }

  void run(const std::vector<NamedPattern>& patterns) {
    if (buffers_.empty()) throw TooLarge("There is too little free memory for one buffer of the test.");
    // So that no compiler runs on the clock.
    read(buffers_[0], {}, 0);
    const Stopwatch watch;
    for (const NamedPattern& pattern : patterns) {
      if (test_.bad_words > 0) return;
      test_.pattern = pattern.name;
      const uint64_t words = buffers_[0].length;
      for (size_t at = 0; at < buffers_.size(); ++at) write(buffers_[at], pattern.from(at * words));
      for (size_t at = 0; at < buffers_.size(); ++at)
        read(buffers_[at], pattern.from(at * words), at * words);
      ++test_.patterns_done;
    }
    if (test_.bad_words == 0)
      test_.gb_per_s = static_cast<double>(2 * test_.bytes * patterns.size()) / watch.seconds() / 1e9;
  }

 private:
  void write(const Array& buffer, const Pattern& pattern) {
    const Job job = pattern_writer(device_, buffer, pattern);
    workspace_->prepare(job)->launch(1);
    tell();
  }

  void read(const Array& buffer, const Pattern& pattern, uint64_t first_word) {
    const TalliedJob reader = pattern_reader(device_, buffer, pattern);
    const BadWords bad = tally_.launch(reader, *workspace_->prepare(reader.job));
    test_.bad_words += bad.count;
    for (const BadWord& word : bad.examples)
      test_.examples.push_back({4 * first_word + word.offset, word.expected, word.found});
    tell(bad.count > 0);
  }

  void tell(bool at_once = false) {
    if (!at_once && since_report_.seconds() < 0.1) return;
    report_(test_);
    since_report_ = {};
  }

  const DeviceInfo& device_;
  std::unique_ptr<Workspace> workspace_;
  MemoryTest& test_;
  const std::function<void(const MemoryTest&)>& report_;
  std::vector<Array> buffers_;
  TallyKeeper tally_;
  Stopwatch since_report_;
};

}  // namespace

MemoryPlan plan_memory_test(const DeviceInfo& device, uint64_t free_bytes, std::optional<double> share) {
  constexpr double share_of_a_device = 0.8;
  const bool of_host = device.uses_host_memory();
  const auto part = [](uint64_t bytes, double of_it) {
    return static_cast<uint64_t>(static_cast<double>(bytes) * of_it);
  };
  MemoryPlan plan{.wanted_bytes = part(free_bytes, share.value_or(of_host ? 0.25 : share_of_a_device))};
  // An integrated GPU may be given only a small part of the host's memory.
  if (of_host && !device.is_host())
    plan.wanted_bytes = std::min(plan.wanted_bytes, part(device.memory_bytes, share_of_a_device));
  plan.buffer_bytes = std::bit_floor(
      std::max(std::min(std::clamp(plan.wanted_bytes / 16, least_buffer_bytes, most_buffer_bytes),
                        device.max_alloc_bytes),
               MiB));
  const uint64_t most = std::min(free_bytes - std::min(free_bytes, spared_bytes(free_bytes, of_host)),
                                 device.memory_bytes - spared_bytes(device.memory_bytes, false));
  plan.buffers = std::min(ceil_div(std::max<uint64_t>(plan.wanted_bytes, 1), plan.buffer_bytes),
                          most / plan.buffer_bytes);
  return plan;
}

MemoryTest test_memory(const DeviceInfo& device, Executor& executor, uint64_t free_bytes,
                       std::optional<double> share, uint64_t seed,
                       const std::function<void(const MemoryTest&)>& report) {
  const std::vector<NamedPattern> patterns = memory_patterns(seed);
  MemoryTest test{.free_bytes = free_bytes, .patterns = patterns.size(), .pattern = patterns[0].name};
  const MemoryPlan plan = plan_memory_test(device, test.free_bytes, share);
  test.wanted_bytes = plan.wanted_bytes;
  if (plan.buffers * plan.buffer_bytes < plan.wanted_bytes)
    test.shortfall = "The rest was left to the driver and to other programs.";
  MemoryTester tester(device, executor, test, report);
  try {
    tester.allocate(plan);
    tester.run(patterns);
  } catch (const std::exception&) {
    test.mishap = mishap_of_exception();
  }
  return test;
}

}  // namespace clsweep
