#include "cli/resuming.hpp"

#include <fmt/format.h>

#include "cli/build_info.hpp"
#include "runner/worker_link.hpp"
#include "user_kernel/judging.hpp"
#include "user_kernel/npy.hpp"
#include "user_kernel/vote.hpp"

namespace clsweep {
namespace {

std::string identity(const DeviceInfo& device) {
  return fmt::format("{} ({}, {} compute units{}, driver {})", device.id, device.name, device.compute_units,
                     device.pci_address ? ", PCI " + *device.pci_address : "", device.driver);
}

// Its cases keep their figures, which are marked as not paired with any others.
constexpr std::string_view also_resumes_version = "1.0.0";

using Answers = std::map<std::string, uint64_t>;

Answers answers_of(const Result& result) {
  Answers answers;
  for (const auto& [metric, number] : result.metrics) {
    if (metric.starts_with(answer_metric) && number >= 0)
      answers[metric.substr(answer_metric.size())] = static_cast<uint64_t>(number);
  }
  return answers;
}

// Preparing a case checks one launch, which stores its answers.
bool store_answers(const Campaign& campaign, const Case& spec, const Answers& answers) {
  const DeviceInfo& device = campaign.run.device(spec.device);
  Order open{.task = Task::open,
             .device = device,
             .sampling = campaign.options.sampling,
             .user = campaign.user->reduced_to({spec})};
  open.user->recalled = answers;
  bool stored = false;
  const std::array orders = {open, Order{.task = Task::prepare, .spec = spec}};
  run_worker(orders, campaign.options.sampling.timeout_seconds,
             [&](const Message& message) { stored = message.preparation.has_value(); });
  return stored;
}

}  // namespace

void require_same_setup(const Run& earlier, const std::vector<DeviceInfo>& present) {
  const auto refusal = [](const std::string& difference) {
    return UsageError(fmt::format("cannot resume: {}; start a new run with another --out", difference));
  };
  if (earlier.info.version != build_info::version && earlier.info.version != also_resumes_version) {
    throw refusal(fmt::format("the run began with clsweep {}, and this is {}", earlier.info.version,
                              build_info::version));
  }
  const auto missing_from = [](const std::vector<DeviceInfo>& others,
                               const std::vector<DeviceInfo>& devices) {
    std::string text;
    for (const DeviceInfo& device : devices) {
      const auto same = [&](const DeviceInfo& other) { return identity(other) == identity(device); };
      if (std::none_of(others.begin(), others.end(), same))
        text += (text.empty() ? "" : " and ") + identity(device);
    }
    return text;
  };
  const std::string gone = missing_from(present, earlier.devices);
  const std::string added = missing_from(earlier.devices, present);
  if (gone.empty() && added.empty()) return;
  throw refusal(fmt::format("the devices differ: the run had {}, and now there is {}",
                            gone.empty() ? "no other" : gone, added.empty() ? "no such device" : added));
}

std::string digest_of_inputs(const UserKernel& user) {
  std::string all = fmt::format("{} ", user.any_signature().digest);
  for (const std::string& path : user.array_files()) {
    const Numbers numbers = NpyFile(path).numbers;
    const uint64_t stretch = MiB;
    for (uint64_t first = 0; first < numbers.count; first += stretch) {
      const uint64_t count = std::min(stretch, numbers.count - first);
      std::string bytes(count * size_of(numbers.format.scalar), '\0');
      numbers.read(bytes.data(), first, count);
      all += fmt::format("{} ", std::hash<std::string>()(bytes));
    }
  }
  return fmt::format("{:016x}", std::hash<std::string>()(all));
}

void recall_answers(Campaign& campaign, const SignatureSearch& signatures) {
  std::vector<Result>& results = campaign.run.results;
  Vote vote;
  for (Result& result : results) {
    vote.add(result);
    result.audit.reset();
  }
  std::erase_if(results, [&](const Result& result) {
    return result.cause == Cause::disagreement && (!result.spec.trial || !vote.is_settled(result.spec.size));
  });
  std::map<std::tuple<Type, Extent, Answers>, bool> recalled;
  std::erase_if(results, [&](const Result& result) {
    const Answers answers = answers_of(result);
    if (answers.empty()) return false;
    const std::tuple key(result.spec.type, result.spec.size, answers);
    if (!recalled.contains(key)) {
      signatures.find_all(*campaign.user, {result.spec.params});
      recalled[key] = store_answers(campaign, result.spec, answers);
    }
    return !recalled.at(key);
  });
}

}  // namespace clsweep
