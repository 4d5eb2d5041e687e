#include "runner/signatures.hpp"

#include <fmt/format.h>

#include "model/device_names.hpp"
#include "model/text.hpp"
#include "runner/pool.hpp"

namespace clsweep {
namespace {

bool is_built(const UserKernel& user, const std::string& options) {
  return user.signatures.contains(options) && !user.signatures.at(options).failure;
}

// Returns the first combination that built. With `one_will_do`, others join the first worker only if it
// fails.
std::optional<size_t> ask_device(const SignatureSearch& search, const DeviceInfo& device, UserKernel& user,
                                 const std::vector<std::string>& wanted, bool one_will_do) {
  size_t next = 0;
  size_t done = 0;
  Pool pool(device, workers_that_fit(device, {}), search.verbose, [&] {
    if (interrupt_signal() != 0) throw Stopped();
    search.show(static_cast<double>(done) / static_cast<double>(wanted.size()),
                fmt::format("compiling for {}", device_label(search.devices, device.id)));
  });
  Order order{.task = Task::inspect, .device = device, .user = user.reduced_to({}), .with_dimensions = true};
  std::vector<std::optional<size_t>> asked(pool.size());
  std::optional<size_t> first_built;
  std::optional<std::string> problem;
  for (int losses_in_a_row = 0; losses_in_a_row < losses_to_give_up;) {
    // Whichever worker is quicker, the same combination must come out first.
    const auto is_earlier = [&](const std::optional<size_t>& index) { return index && index < first_built; };
    const bool has_enough = one_will_do && first_built;
    if (has_enough && std::none_of(asked.begin(), asked.end(), is_earlier)) break;
    for (size_t place = 0; place < (one_will_do && done == 0 ? 1 : pool.size()); ++place) {
      if (asked[place] || next == wanted.size() || has_enough) continue;
      order.build_options = wanted[asked[place].emplace(next++)];
      pool.start(place, order, search.patience_seconds);
    }
    if (!pool.is_at_work()) break;
    const auto [place, answer] = pool.next_answer();
    const size_t index = *std::exchange(asked[place], std::nullopt);
    ++done;
    if (const auto* loss = std::get_if<Loss>(&answer)) {
      problem = without_paths(fmt::format("The worker that built the kernel on {} {}.",
                                          device_label(search.devices, device.id), loss->what));
      if (!contains(search.problems, *problem)) search.problems.push_back(*problem);
      ++losses_in_a_row;
      continue;
    }
    losses_in_a_row = 0;
    const Signature& found = *std::get<Message>(answer).signature;
    found.failure ? void(user.signatures.emplace(wanted[index], found))
                  : void(user.signatures[wanted[index]] = found);
    if (!found.failure) first_built = std::min(first_built.value_or(index), index);
  }
  return first_built;
}

std::vector<std::string> options_of(const UserKernel& user, const std::vector<Params>& combinations) {
  std::vector<std::string> all;
  std::set<std::string> seen;
  for (const Params& params : combinations) {
    if (seen.insert(user.options_for(params)).second) all.push_back(user.options_for(params));
  }
  return all;
}

}  // namespace

void SignatureSearch::find_all(UserKernel& user, const std::vector<Params>& combinations) const {
  std::vector<std::string> wanted = options_of(user, combinations);
  for (const DeviceInfo& device : devices) {
    std::erase_if(wanted, [&](const std::string& options) { return is_built(user, options); });
    if (!wanted.empty()) ask_device(*this, device, user, wanted, false);
  }
  for (const std::string& options : wanted) {
    if (user.signatures.contains(options)) continue;
    user.signatures[options].failure =
        "It was not built: the compiler crashed or hung on it, or on three others in a row. " +
        problems.back();
  }
}

bool SignatureSearch::find_one(UserKernel& user, const std::vector<Params>& combinations) const {
  const std::vector<std::string> wanted = options_of(user, combinations);
  for (const DeviceInfo& device : devices) {
    const auto first = ask_device(*this, device, user, wanted, true);
    if (!first) continue;
    user.signatures = {{wanted[*first], user.signatures.at(wanted[*first])}};
    return true;
  }
  for (const std::string& options : wanted) {
    if (user.signatures.contains(options))
      throw UsageError(
          fmt::format("{}: {}", user.path, user.with_own_name(*user.signatures.at(options).failure)));
  }
  return false;
}

}  // namespace clsweep
