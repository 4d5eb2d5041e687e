#include "search/forms.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "search/candidates.hpp"
#include "search/elimination.hpp"

namespace clsweep {
namespace {

// Shorter launches are timed in batches of this length.
constexpr double least_batch_seconds = 2e-4;

struct Entry {
  std::unique_ptr<Candidate> candidate;
  uint64_t batch = 1;

  // Wall time, which no driver can misreport; for each unit of work where forms may do different amounts.
  double cost(bool adapt_batch = false) {
    const double seconds = candidate->launch(batch).wall();
    if (adapt_batch) batch = static_cast<uint64_t>(std::min(least_batch_seconds / seconds, 1e3)) + 1;
    const Job& job = candidate->job();
    const uint64_t work = job.ops > 0 ? job.ops : std::max<uint64_t>(job.bytes, 1);
    return candidate->form().steps > 0 || job.working_set ? seconds / static_cast<double>(work) : seconds;
  }
};

}  // namespace

Choice search_forms(const Context& context, const Case& spec) {
  Choice choice;
  std::vector<Entry> entries;
  std::vector<double> first_costs;
  std::exception_ptr last_failure;
  std::vector<Form> space =
      form_space(context.workload, context.device, spec.type, context.sampling.short_search);
  for (auto form = space.begin(); form != space.end();) {
    try {
      Entry entry{std::make_unique<Candidate>(context, spec, *form)};
      first_costs.push_back(entry.cost(!spec.cold()));
      entries.push_back(std::move(entry));
    } catch (const CaseFailure& failure) {
      if (status_of(failure.cause) != Status::skipped && failure.cause != Cause::build_failed) throw;
      last_failure = std::current_exception();
      if (failure.cause == Cause::group_too_large && form->local[0] > 1) {
        form->local[0] /= 2;
        continue;
      }
      if (failure.cause == Cause::build_failed && choice.notes.empty()) {
        const std::string text = fmt::format("The form '{}' was left out: {}", form->name(), failure.what());
        choice.notes.push_back(
            {Note::Code::form_left_out, printable(without_paths(text.substr(0, KiB)), true)});
      }
    }
    ++form;
  }
  if (entries.empty()) std::rethrow_exception(last_failure);

  const auto measure = [&](size_t number) { return entries[number].cost(); };
  // A GPU's best forms differ by tenths of a percent, which more rounds can show. A CPU's noise would hide
  // that.
  const double seconds = context.sampling.seconds_for(spec) / (context.device.is_cpu() ? 2 : 1);
  const size_t winner = cheapest_by_elimination(first_costs, measure, seconds);
  choice.form = entries[winner].candidate->form();
  choice.candidates = entries.size();
  return choice;
}

}  // namespace clsweep
