#include "search/forms.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/text.hpp"
#include "search/candidates.hpp"
#include "search/elimination.hpp"
#include "search/search.hpp"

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

// An axis for each named value, and for what else tells forms apart. A form without a value has "" there.
std::vector<Axis> axes_of_forms(const std::vector<Form>& forms, bool keep_order, std::vector<Point>& points) {
  std::map<std::string, std::vector<std::string>> columns;
  for (size_t at = 0; at < forms.size(); ++at) {
    const auto set = [&](const std::string& name, std::string value) {
      columns.try_emplace(name, forms.size()).first->second[at] = std::move(value);
    };
    // A space numbers its points by its first axis first, and this name sorts before all others.
    if (keep_order) set("", std::to_string(at));
    set("local size", extent_text(forms[at].local));
    set("kind of form", fmt::format("{} {} {}", forms[at].tuned, forms[at].steps, forms[at].label));
    for (const auto& [name, value] : forms[at].values) set(name, std::to_string(value));
  }
  std::vector<Axis> axes;
  for (const auto& [name, column] : columns) {
    std::vector<std::string>& values = axes.emplace_back(Axis{name}).values;
    for (size_t at = 0; at < forms.size(); ++at) {
      const auto place = std::find(values.begin(), values.end(), column[at]) - values.begin();
      if (std::cmp_equal(place, values.size())) values.push_back(column[at]);
      points[at].push_back(static_cast<uint32_t>(place));
    }
  }
  return axes;
}

}  // namespace

void try_forms(const std::vector<Form>& forms, uint64_t seed,
               const std::function<std::optional<double>(const Form&)>& cost) {
  const bool whole = forms.size() <= most_forms_tried;
  std::vector<Point> points(forms.size());
  std::vector<Axis> axes = axes_of_forms(forms, whole, points);
  const Space space = Space::of_points(std::move(axes), points);
  Search search(space, whole ? Strategy::all : Strategy::model, seed);
  for (size_t trial = 0; trial < std::min<uint64_t>(most_forms_tried, space.size()); ++trial) {
    const uint64_t number = search.next()->number;
    const auto point = std::find(points.begin(), points.end(), space.at(number));
    search.tell(number, cost(forms[point - points.begin()]));
  }
}

Choice search_forms(const Context& context, const Case& spec) {
  Choice choice;
  std::vector<Entry> entries;
  std::vector<double> first_costs;
  std::exception_ptr last_failure;
  const std::vector<Form> forms =
      form_space(context.workload, context.device, spec.type, context.sampling.short_search);
  try_forms(forms, context.sampling.seed, [&](Form form) -> std::optional<double> {
    for (;; form.local[0] /= 2) {
      try {
        Entry entry{std::make_unique<Candidate>(context, spec, form)};
        const double first = entry.cost(!spec.cold());
        // The first launch may include a compilation, which would mislead the model.
        first_costs.push_back(forms.size() > most_forms_tried ? std::min(first, entry.cost()) : first);
        entries.push_back(std::move(entry));
        return first_costs.back();
      } catch (const CaseFailure& failure) {
        if (status_of(failure.cause) != Status::skipped && failure.cause != Cause::build_failed) throw;
        last_failure = std::current_exception();
        if (failure.cause == Cause::build_failed && choice.notes.empty()) {
          const std::string text = fmt::format("The form '{}' was left out: {}", form.name(), failure.what());
          choice.notes.push_back(
              {Note::Code::form_left_out, printable(without_paths(text.substr(0, KiB)), true)});
        }
        if (failure.cause != Cause::group_too_large || form.local[0] <= 1) return std::nullopt;
      }
    }
  });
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
