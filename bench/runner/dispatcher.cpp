#include "runner/dispatcher.hpp"

#include <fmt/format.h>

namespace clsweep {
namespace {

// After a signal, the order under way gets this long, and the final checks that follow it until this time.
constexpr double seconds_to_answer = 0.7;
constexpr double seconds_to_stop = 1.3;

// A tool that limits a program's speed pauses it many times a second. Even then a case must come to an end:
// its preparation stands, and its lost blocks count towards the timeout.
constexpr int most_preparations = 3;
constexpr int free_pauses_in_a_row = 20;

}  // namespace

Dispatcher::Dispatcher(Campaign& campaign, Journal& journal, const Supervision& supervision)
    : campaign_(campaign),
      journal_(journal),
      supervision_(supervision),
      workers_(supervision.verbose),
      earlier_load_(campaign.run.info.busy) {
  // A resumed run goes on counting where it stopped.
  for (const Result& result : campaign.run.results) {
    if (result.blocks && !result.blocks->rounds.empty())
      last_round_ = std::max(last_round_, result.blocks->rounds.back());
  }
  for (const auto& [name, unfinished] : campaign.run.unfinished) {
    for (const Block& block : unfinished.blocks) {
      last_round_ = std::max(last_round_, block.round);
      earlier_seconds_ = std::max(earlier_seconds_, block.at_seconds);
    }
  }
}

const DeviceInfo& Dispatcher::device_of(const RunningCase& item) const {
  return campaign_.run.device(spec_of(item).device);
}

Unfinished& Dispatcher::record_of(const RunningCase& item) const {
  return campaign_.run.unfinished.at(spec_of(item).name);
}

bool Dispatcher::is_prepared(const RunningCase& item) const {
  return item.generation != 0 && item.generation == workers_.generation(device_of(item));
}

bool Dispatcher::prepare(RunningCase& item) {
  if (item.ended || (is_prepared(item) && !item.misled)) return !item.ended;
  const Case& spec = spec_of(item);
  Run& run = campaign_.run;
  if (is_given_up(item)) {
    end(item, failed(spec, Cause::given_up,
                     "It was given up after cases on this device crashed or hung three times in a row."));
    return false;
  }
  // Neither opening the device nor preparing the case a second time counts towards the case's timeout.
  const double spent_before = std::exchange(item.spent_seconds, 0);
  if (workers_.generation(device_of(item)) == 0) {
    const auto opened = ask(
        item,
        {.task = Task::open,
         .device = device_of(item),
         .sampling = campaign_.options.sampling,
         .user = campaign_.user ? std::optional(campaign_.user->reduced_to(campaign_.plan)) : std::nullopt});
    if (!opened) return false;
    if (opened->device) {
      run.update(*opened->device);
      journal_.append(*opened->device);
    }
  }

  const auto choice = run.unfinished.contains(spec.name) ? record_of(item).choice : std::nullopt;
  std::optional<Message> answer;
  bool paused = true;  // which would mislead the search, and the length of the samples
  for (int attempt = 0; paused && attempt < most_preparations; ++attempt) {
    const uint64_t pauses = pause_count();
    workers_.were_disturbed();
    answer = ask(item, {.task = Task::prepare, .spec = spec, .choice = choice});
    if (!answer) return false;
    paused = pause_count() != pauses;
  }
  Preparation& prepared = *answer->preparation;
  if ((workers_.were_disturbed() || paused) && !choice && spec.variant == Variant::tuned) {
    prepared.choice.notes.push_back(
        {Note::Code::search_disturbed,
         "Other programs ran during the search, so this form may not be the best."});
  }
  if (item.quota) {
    // Nor does a warm-up that must now be repeated.
    item.spent_seconds = spent_before - std::exchange(item.first_block_seconds, {}).value_or(0);
  } else {
    // A GPU times a long launch alike whenever it is asked, so only a rival makes many blocks worth their
    // time.
    const bool steady =
        !device_of(item).is_cpu() && !item.compared && prepared.launch_seconds > brief_launch_seconds;
    losses_of(spec).of_new = 0;
    item.quota.emplace(spec, campaign_.options.sampling, prepared.sample_seconds, steady, item.spent_seconds);
  }
  item.check_seconds = prepared.check_seconds;
  item.misled = false;
  item.generation = workers_.generation(device_of(item));
  run.unfinished[spec.name].add({prepared.work, prepared.choice});
  advance(item, 0.5);
  return true;
}

std::optional<size_t> Dispatcher::next_round(const RunningCase& item) const {
  if (item.ended || item.quota->met(record_of(item).blocks)) return std::nullopt;
  return item.quota->next_round(record_of(item).blocks);
}

std::optional<Block> Dispatcher::take_block(RunningCase& item) {
  const uint64_t pauses = pause_count();
  const auto answer =
      ask(item, {.task = Task::sample, .samples = item.quota->next_samples(record_of(item).blocks)});
  if (!answer) return std::nullopt;
  if (pause_count() != pauses) {
    item.misled = true;
    return std::nullopt;
  }
  item.pauses_in_a_row = 0;
  if (!item.first_block_seconds) item.first_block_seconds = answer->seconds;
  item.quota->spend(answer->seconds);
  return answer->block;
}

void Dispatcher::take_round(const std::vector<RunningCase*>& items) {
  // First, so that no compiler runs between the blocks.
  for (RunningCase* item : items) prepare(*item);

  std::vector<std::pair<RunningCase*, Block>> taken;
  workers_.were_disturbed();
  const uint64_t pauses = pause_count();
  for (RunningCase* item : items) {
    if (!prepare(*item) || !next_round(*item)) continue;
    // Blocks from before and after a pause are no pair.
    if (pause_count() != pauses) break;
    if (const auto block = take_block(*item)) taken.emplace_back(item, *block);
  }
  const bool disturbed = workers_.were_disturbed();

  ++last_round_;
  UnfinishedCases news;
  for (auto& [item, block] : taken) {
    block.round = last_round_;
    block.at_seconds = earlier_seconds_ + watch_.seconds();
    block.disturbed = disturbed;
    Unfinished& record = record_of(*item);
    record.blocks.push_back(block);
    news[spec_of(*item).name] = {record.work, record.choice, {block}};
    if (item->quota->goes_on_while_noisy(record.blocks) &&
        !is_noisy(spec_of(*item), item->quota->that_count(record.blocks), device_of(*item)))
      item->quota->settle();
    if (item->quota->passable(record.blocks)) due_checks_[item->index] = item->check_seconds;
    advance(*item, (1 + item->quota->progress(record.blocks)) / 2);
  }
  if (!news.empty()) journal_.append(news);
  note_load();
  journal_.sync();
}

void Dispatcher::check(RunningCase& item) {
  if (item.check || !item.quota->passable(record_of(item).blocks)) return;
  if (const auto answer = ask(item, {.task = Task::check})) item.check = answer->check;
}

void Dispatcher::finish(std::vector<RunningCase>& side) {
  for (RunningCase& item : side) {
    if (prepare(item)) check(item);
  }
  end_checked(side);
  const DeviceInfo& device = device_of(side[0]);
  if (workers_.generation(device) == 0) return;
  const Waiting waiting;
  const RunningWatch watch;
  workers_.ask(device, {.task = Task::release, .side = side[0].side},
               [&] { return overdue(watch.seconds(), Task::release); });
}

void Dispatcher::finish_early(std::vector<RunningCase>& side) {
  stopping_ = true;
  for (RunningCase& item : side) {
    try {
      if (!item.ended && is_prepared(item)) check(item);
    } catch (const Stopped&) {
      break;
    }
  }
  end_checked(side);
}

void Dispatcher::end_checked(std::vector<RunningCase>& side) {
  const auto is_checked = [](const RunningCase& item) { return !item.ended && item.check; };
  // Cases that are ranked against each other need the same clock.
  const bool trust_events = std::all_of(side.begin(), side.end(), [&](const RunningCase& item) {
    return !is_checked(item) || events_hold(*item.check, record_of(item).blocks);
  });
  for (RunningCase& item : side) {
    if (!is_checked(item)) continue;
    const std::vector<Block>& blocks = record_of(item).blocks;
    Result result = result_of(*item.check, item.quota->that_count(blocks), trust_events, device_of(item));
    if (const auto& choice = record_of(item).choice) {
      result.notes.insert(result.notes.begin(), choice->notes.begin(), choice->notes.end());
      campaign_.sampled[result.spec.name] = {*choice, item.spent_seconds, item.check_seconds};
    }
    if (!item.quota->met(blocks)) {
      result.notes.push_back(
          {Note::Code::cut_short, fmt::format("The run was stopped after {} of its blocks.", blocks.size())});
    }
    end(item, result);
  }
  if (!stopping_) journal_.sync();
}

std::optional<Message> Dispatcher::ask(RunningCase& item, Order order) {
  // The budget must leave time for the final checks.
  double reserve = 0;
  for (const auto& [index, seconds] : due_checks_) reserve += order.task == Task::check ? 0 : seconds;
  if (!stopping_ && (interrupt_signal() != 0 || seconds_left() < reserve)) throw Stopped();

  const Case& spec = spec_of(item);
  order.side = item.side;
  order.number = item.index;
  const Waiting waiting;
  const uint64_t pauses = pause_count();
  const RunningWatch watch;
  const auto watch_over = [&] {
    supervision_.on_progress(cases_done_, seconds_done_, spec);
    return overdue(item.spent_seconds + watch.seconds(), order.task);
  };
  const auto limit = watch_over();
  const auto answer = limit ? Loss::after(*limit) : workers_.ask(device_of(item), order, watch_over);
  if (const auto* loss = std::get_if<Loss>(&answer)) {
    end(item, loss->as_result_of(spec));
    return std::nullopt;
  }
  const auto& message = std::get<Message>(answer);
  if (message.failure) {
    if (may_have_spoilt_worker(*message.failure)) workers_.end(device_of(item));
    end(item, *message.failure);
    return std::nullopt;
  }
  if (order.task != Task::open) {
    losses_of(spec).of_running = 0;
    if (pause_count() == pauses || ++item.pauses_in_a_row > free_pauses_in_a_row)
      item.spent_seconds += message.seconds;
  }
  return message;
}

std::optional<double> Dispatcher::overdue(double seconds, Task task) {
  if (interrupt_signal() != 0 && !since_signal_) since_signal_.emplace();
  const double after_signal = stopping_ ? seconds_to_stop : seconds_to_answer;
  if (seconds_left() < 0 || (since_signal_ && since_signal_->seconds() > after_signal)) throw Stopped();
  const bool own_time = task != Task::open && task != Task::release;
  const double timeout =
      std::max(campaign_.options.sampling.timeout_seconds, own_time ? 0 : least_patience_seconds);
  return seconds > timeout ? std::optional(timeout) : std::nullopt;
}

void Dispatcher::end(RunningCase& item, const Result& result) {
  item.ended = true;
  due_checks_.erase(item.index);
  ++cases_done_;
  advance(item, 1);
  campaign_.run.unfinished.erase(result.spec.name);
  campaign_.run.results.push_back(result);
  journal_.append(result);
  Losses& losses = losses_of(spec_of(item));
  if (result.status == Status::crashed || result.status == Status::timeout) {
    ++losses.of_new;
    if (item.quota) ++losses.of_running;
    if (item.quota) ++losses.running_by_workload[result.spec.workload];
  } else if (result.status != Status::skipped) {
    losses.of_new = losses.of_running = losses.running_by_workload[result.spec.workload] = 0;
  }
}

void Dispatcher::advance(RunningCase& item, double progress) {
  const double earlier = std::exchange(item.progress, std::max(item.progress, progress));
  seconds_done_ += (item.progress - earlier) * campaign_.estimated_seconds(spec_of(item));
}

// A user's macro value can be at fault as well as a device, and must not take the others with it.
Dispatcher::Losses& Dispatcher::losses_of(const Case& spec) {
  return losses_[{spec.device, spec.group == Group::user ? spec.params : Params{}}];
}

// A case that is running has shown that it works, so the losses of new cases alone do not end it.
bool Dispatcher::is_given_up(const RunningCase& item) {
  const Case& spec = spec_of(item);
  Losses& losses = losses_of(spec);
  const int in_a_row = item.quota ? losses.of_running : losses.of_new;
  return std::max(in_a_row, losses.running_by_workload[spec.workload]) >= losses_to_give_up;
}

void Dispatcher::meter_peaks() {
  measure_watts({campaign_, journal_, workers_, [&] { return seconds_left(); },
                 [&](const Case& spec) { supervision_.on_progress(cases_done_, seconds_done_, spec); }});
}

void Dispatcher::note_load() {
  clsweep::note_load(earlier_load_, workers_.other_load(), campaign_.run, journal_);
}

}  // namespace clsweep
