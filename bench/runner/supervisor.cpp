#include "runner/supervisor.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>
#include <set>

#include "cli/progress.hpp"
#include "runner/schedule.hpp"
#include "runner/worker_link.hpp"

namespace clsweep {
namespace {

constexpr int losses_to_give_up = 3;

struct OutOfTime : std::exception {};

class Supervisor {
 public:
  Supervisor(Campaign& campaign, Journal& journal, const std::vector<size_t>& wanted, double seconds_left,
             bool verbose)
      : campaign_(campaign),
        plan_(campaign.plan),
        journal_(journal),
        seconds_left_(seconds_left),
        verbose_(verbose),
        finished_(plan_.size()),
        progress_(wanted.size(), work_in(wanted), seconds_left) {
    // Changing the order costs restarts and splits heats, so it is done only where the budget may bite.
    const auto heats = make_heats(plan_, wanted, 2 * work_in(wanted) > seconds_left);
    queue_.assign(heats.begin(), heats.end());
  }

  void run() {
    while (!queue_.empty()) {
      if (const std::vector<Heat> batch = take_batch(); !batch.empty()) run_batch(batch);
    }
  }

 private:
  [[nodiscard]] double work_in(const std::vector<size_t>& indices) const {
    return std::accumulate(indices.begin(), indices.end(), 0.0, [&](double sum, size_t index) {
      return sum + campaign_.estimated_seconds(plan_[index]);
    });
  }

  // A user's macro value can be at fault as well as a device, and must not take the others with it.
  int& losses_in_a_row(const Case& spec) {
    return losses_in_a_row_[{spec.device, spec.group == Group::user ? spec.params : Params{}}];
  }

  // The next heats of one device. Not all of a huge plan, since a restart sends them again.
  std::vector<Heat> take_batch() {
    const std::string device = plan_[queue_.front().front()].device;
    std::vector<Heat> batch;
    for (size_t cases = 0; cases < 1000 && !queue_.empty() && plan_[queue_.front().front()].device == device;
         queue_.pop_front()) {
      Heat heat;
      for (const size_t index : queue_.front()) {
        if (losses_in_a_row(plan_[index]) < losses_to_give_up) {
          heat.push_back(index);
        } else {
          record(index, failed(plan_[index], Cause::given_up,
                               "The device was given up after it crashed or hung three times in a row."));
        }
      }
      if (!heat.empty()) cases += batch.emplace_back(std::move(heat)).size();
    }
    return batch;
  }

  void record(size_t index, const Result& result) {
    finished_[index] = true;
    campaign_.run.results.push_back(result);
    campaign_.run.samples.erase(result.spec.name);
    journal_.append(result);
    progress_.finished(campaign_.estimated_seconds(plan_[index]));
    int& losses = losses_in_a_row(plan_[index]);
    if (result.status == Status::crashed || result.status == Status::timeout) {
      ++losses;
    } else if (result.status != Status::skipped) {
      losses = 0;
    }
  }

  void keep(const std::string& case_name, const Sample& sample) {
    campaign_.run.samples[case_name].push_back(sample);
    journal_.append(case_name, sample);
  }

  void update(const DeviceInfo& device) {
    auto& devices = campaign_.run.devices;
    std::replace_if(
        devices.begin(), devices.end(), [&](const DeviceInfo& known) { return known.id == device.id; },
        device);
    journal_.append(device);
  }

  void run_batch(const std::vector<Heat>& batch) {
    Order order{.task = Task::measure,
                .device = campaign_.run.device(plan_[batch[0][0]].device),
                .sampling = campaign_.options.sampling,
                .samples = campaign_.run.samples,
                .user = campaign_.user};
    std::vector<size_t> indices;
    for (const Heat& heat : batch) {
      order.heats.emplace_back();
      for (const size_t index : heat) order.heats.back().push_back(plan_[index]);
      indices.insert(indices.end(), heat.begin(), heat.end());
    }

    // A case's time adds up over its turns in the rounds.
    size_t current = indices[0];
    std::map<size_t, double> spent;
    Stopwatch turn;
    const auto on_message = [&](const Message& message) {
      if (message.device) update(*message.device);
      if (message.sample) keep(plan_[indices.at(message.index)].name, *message.sample);
      if (message.result) record(indices.at(message.index), *message.result);
      if (message.topic != Topic::working_on) return;
      spent[current] += turn.seconds();
      turn = {};
      current = indices.at(message.index);
      journal_.sync();
    };
    const auto overdue = [&]() -> std::optional<double> {
      if (watch_.seconds() > seconds_left_) throw OutOfTime();
      progress_.show(plan_[current].name);
      const double limit = campaign_.options.sampling.timeout_seconds;
      return spent[current] + turn.seconds() > limit ? std::optional(limit) : std::nullopt;
    };
    const auto loss = run_worker(order, {on_message, overdue, verbose_});
    if (loss && !finished_[current]) {
      record(current, failed(plan_[current], loss->cause, fmt::format("The worker {}.", loss->what)));
    }
    put_back(batch, current);
  }

  // A heat is split where its worker was lost, so that the cases before that one finish before the next loss.
  void put_back(const std::vector<Heat>& batch, size_t lost) {
    for (auto heat = batch.rbegin(); heat != batch.rend(); ++heat) {
      const auto split = std::find(heat->begin(), heat->end(), lost);
      for (Heat part : {Heat(split, heat->end()), Heat(heat->begin(), split)}) {
        std::erase_if(part, [&](size_t index) { return finished_[index]; });
        if (!part.empty()) queue_.push_front(std::move(part));
      }
    }
  }

  Campaign& campaign_;
  const std::vector<Case>& plan_;
  Journal& journal_;
  double seconds_left_;
  bool verbose_;
  std::vector<bool> finished_;
  std::deque<Heat> queue_;
  std::map<std::pair<std::string, Params>, int> losses_in_a_row_;
  Progress progress_;
  Stopwatch watch_;
};

}  // namespace

double Campaign::estimated_seconds(const Case& spec) const {
  return clsweep::estimated_seconds(spec, find_workload(workloads, spec.workload), run.device(spec.device),
                                    options.sampling);
}

std::vector<size_t> Campaign::unmeasured() const {
  std::set<std::string_view> measured;
  for (const Result& result : run.results) measured.insert(result.spec.name);
  std::vector<size_t> indices;
  for (size_t index = 0; index < plan.size(); ++index) {
    if (!measured.contains(plan[index].name)) indices.push_back(index);
  }
  return indices;
}

void supervise(Campaign& campaign, Journal& journal, double seconds_left, bool verbose) {
  try {
    Supervisor(campaign, journal, campaign.unmeasured(), seconds_left, verbose).run();
  } catch (const Interrupted&) {
    return;
  } catch (const OutOfTime&) {
    return;
  }
}

}  // namespace clsweep
