// The memory test: what was covered, and which word was bad.
#include <fmt/format.h>

#include "analysis/health_tests.hpp"
#include "analysis/wording.hpp"
#include "model/device_names.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

// "bit 5" or "bits 0, 3 and 17"
std::string wrong_bits_text(const BadWord& word) {
  constexpr size_t most_bits = 8;
  std::vector<std::string> bits;
  for (uint32_t bit = 0; bit < 32; ++bit) {
    if ((((word.expected ^ word.found) >> bit) & 1U) != 0) bits.push_back(std::to_string(bit));
  }
  if (bits.size() > most_bits) return fmt::format("{} bits differ", bits.size());
  return fmt::format(fmt::runtime(bits.size() == 1 ? "bit {} differs" : "bits {} differ"), and_list(bits));
}

std::string bad_words_text(const MemoryTest& test, const DeviceInfo& device) {
  std::string text =
      fmt::format("{} of the {} tested came back wrong, in the pattern '{}'.",
                  amount_text(test.bad_words, "word", "words"), bytes_text(test.bytes), test.pattern);
  if (!test.examples.empty()) {
    const BadWord& word = test.examples.front();
    text += fmt::format(" {} at offset {:#x} holds {:#010x} instead of {:#010x}: {}.",
                        test.bad_words == 1 ? "The word" : "One", word.offset, word.found, word.expected,
                        wrong_bits_text(word));
  }
  return text +
         (device.uses_host_memory()
              ? " The host's memory is probably faulty: undo any memory overclock, and find the module with "
                "a tester that boots by itself, such as Memtest86+."
              : " The card's memory is probably faulty: undo any memory overclock, check the cooling, and "
                "replace the card if it happens again.");
}

HealthFinding own_memory_finding(const Examined& examined, const MemoryTest& test) {
  const DeviceInfo& device = examined.device;
  if (test.bad_words > 0) return finding_of(Health::fail, "bad_memory", bad_words_text(test, device));
  const std::string covered =
      fmt::format("{} of the {} that were free", bytes_text(test.bytes), bytes_text(test.free_bytes));
  const std::string shortfall = as_sentence(test.shortfall.value_or(""));
  if (test.mishap || test.patterns_done < test.patterns) {
    HealthFinding finding = mishap_finding(examined, "The memory test", test.mishap.value_or(Mishap{}));
    if (finding.verdict == Health::unknown && test.patterns_done > 0) {
      finding.message += fmt::format(" Before it stopped, {} of {} patterns came back right in {}.",
                                     test.patterns_done, test.patterns, covered);
    }
    return finding;
  }
  if (test.bytes == 0 || test.patterns == 0)
    return finding_of(Health::unknown, "not_run", "No memory could be tested. " + shortfall);
  const std::string right = fmt::format("All {} patterns came back right in {}", test.patterns, covered);
  if (test.bytes < test.wanted_bytes / 2) {
    return finding_of(
        Health::unknown, "little_tested",
        fmt::format("{}, but {} were to be tested. {}", right, bytes_text(test.wanted_bytes), shortfall));
  }
  if (!device.uses_host_memory() && test.free_bytes < device.memory_bytes / 2) {
    return finding_of(
        Health::unknown, "occupied",
        fmt::format("{}, but the card has {}. Another program holds the rest: run the check again "
                    "when the card is idle.",
                    right, bytes_text(device.memory_bytes)));
  }
  const std::string rate = test.gb_per_s ? fmt::format(", at {} GB/s", significant(*test.gb_per_s, 3)) : "";
  return finding_of(Health::pass, "as_expected", fmt::format("{}{}. {}", right, rate, shortfall));
}

}  // namespace

HealthFinding judge_memory(const Examined& examined) {
  if (!examined.exam.memory) return untested_finding(examined, "The memory test", "memory");
  const MemoryTest& test = *examined.exam.memory;
  HealthFinding finding = own_memory_finding(examined, test);
  if (!test.through) return finding;
  const std::string tester = device_label(examined.run.devices, *test.through);
  if (finding.verdict == Health::pass)
    return finding_of(Health::pass, finding.cause,
                      tester + " tested the same memory, and found no bad word.");
  if (test.bad_words > 0)
    return finding_of(Health::fail, finding.cause, tester + " tested the same memory. " + finding.message);
  // The other's crash is not this device's.
  return finding_of(Health::unknown, "not_run",
                    fmt::format("Its memory is that of {}, whose test did not cover it.", tester));
}

}  // namespace clsweep
