#include "measure/tally.hpp"

#include <bit>
#include <utility>

#include "measure/verify.hpp"

namespace clsweep {

BadWords TallyKeeper::launch(const TalliedJob& tallied, Launcher& launcher) {
  using reference::Tally;
  launcher.launch(1);
  const std::vector<std::byte> bytes = read_elements(*tallied.job.arrays().front(), launcher);
  std::array<std::byte, sizeof(Tally)> raw{};
  std::copy_n(bytes.begin(), raw.size(), raw.begin());
  Tally before = std::exchange(last_, std::bit_cast<Tally>(raw));
  before.witnesses += tallied.witnesses;
  if (last_ == before) return {};

  BadWords found{.count = last_.bad - before.bad};
  if (last_.witnesses != before.witnesses || found.count == 0 || last_.offered == before.offered)
    throw WrongOutput(
        "The kernel that checks the results did not run to its end, or its own count was spoiled.");
  for (size_t slot = before.offered; slot < std::min<size_t>(last_.offered, last_.examples.size()); ++slot) {
    const Tally::Example& example = last_.examples[slot];
    found.examples.push_back({uint64_t{4} * example.index, example.expected, example.found});
  }
  std::sort(found.examples.begin(), found.examples.end(),
            [](auto& a, auto& b) { return a.offset < b.offset; });
  return found;
}

}  // namespace clsweep
