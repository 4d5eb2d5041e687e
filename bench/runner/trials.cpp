#include "runner/trials.hpp"

#include <fmt/format.h>

#include <deque>

#include "model/device_names.hpp"
#include "model/text.hpp"
#include "runner/pool.hpp"
#include "runner/trial_book.hpp"
#include "user_kernel/geometry.hpp"

namespace clsweep {
namespace {

// A compiler may take this long over a kernel that is unrolled far, however short the timeout.
constexpr double least_compile_seconds = 60;
constexpr int most_retakes_after_pauses = 3;

struct OutOfTime : std::exception {};

// A trial that a worker has in hand.
struct TrialInHand {
  Proposal proposal;
  Case spec;
  Task task = Task::open;
  std::optional<Signature> signature;
  double compile_seconds = 0;
};

// The model learns nothing from trials that are under way, so they must stay a small share of all.
size_t workers_for(const SearchPlan& plan) {
  constexpr uint64_t trials_per_worker = 12;
  constexpr uint64_t always_allowed = 4;
  const DeviceInfo& device = *plan.combinations.setting().device;
  const size_t fitting = workers_that_fit(device, plan.arrays);
  const bool is_guided = plan.strategy == Strategy::model && plan.samples();
  return std::min<uint64_t>(
      fitting, is_guided ? std::max(plan.trials / trials_per_worker, always_allowed) : plan.trials);
}

class Trials {
 public:
  Trials(const Tuning& tuning, const SearchPlan& plan, const std::function<bool(double)>& has_time)
      : tuning_(tuning),
        plan_(plan),
        has_time_(has_time),
        user_(*tuning.campaign.user),
        first_(user_.reduced_to({})),
        sampling_(tuning.campaign.options.sampling),
        device_(tuning.campaign.run.device(plan.combinations.setting().device->id)),
        book_(tuning, plan),
        pool_(device_, workers_for(plan), tuning.verbose, [this] { tick(); }),
        attempts_(pool_.size()),
        earlier_load_(tuning.campaign.run.info.busy) {}

  // Returns false if the device stopped opening first.
  bool take_all() {
    while (failures_to_open_ < losses_to_give_up) {
      // The first worker measures the device's cache, and needs it to itself.
      for (size_t place = 0; place < (has_opened_ ? pool_.size() : 1); ++place) {
        if (!attempts_[place] && !retired_.contains(place)) begin(place);
      }
      if (!pool_.is_at_work()) return true;
      const auto [place, answer] = pool_.next_answer();
      go_on(place, answer);
    }
    return false;
  }

 private:
  void tick() const {
    tuning_.require_time();
    if (book_.lead() && !has_time_(*book_.lead())) throw OutOfTime();
    const auto compiling = std::count_if(attempts_.begin(), attempts_.end(), [](auto& attempt) {
      return attempt && attempt->task != Task::screen;
    });
    tuning_.show(
        plan_.open_ended ? 0 : static_cast<double>(book_.done()) / static_cast<double>(plan_.trials),
        fmt::format("trials on {2}: {0}{1}, {3}{4} compiling", book_.done(),
                    plan_.open_ended ? "" : fmt::format("/{}", plan_.trials),
                    device_label(tuning_.campaign.run.devices, device_.id),
                    book_.lead() ? fmt::format("best {}, ", seconds_text(*book_.lead())) : "", compiling));
  }

  // What can be told without a worker.
  [[nodiscard]] std::optional<Result> evident_failure(const Case& spec) const {
    if (book_.has_given_up(spec.params)) {
      return failed(spec, Cause::given_up,
                    "These macros were given up after they crashed or hung three times in a row.");
    }
    try {
      if (device_.unusable) throw Unsupported(*device_.unusable);
      if (!user_.local.empty()) derived_local(user_, device_, spec);
      if (!plan_.combinations.needs_build_for_local()) require_fitting_groups(user_, device_, spec);
    } catch (const CaseFailure& failure) {
      return failed(spec, failure.cause, failure.what());
    }
    return std::nullopt;
  }

  std::optional<Proposal> next_proposal() {
    if (handed_back_.empty()) return book_.propose();
    const Proposal proposal = handed_back_.front();
    handed_back_.pop_front();
    return proposal;
  }

  void begin(size_t place) {
    while (const auto proposal = next_proposal()) {
      const Case spec = plan_.combinations.case_at(proposal->number, first_.any_signature());
      if (const auto failure = evident_failure(spec)) {
        book_.enter(*proposal, *failure, 0);
        tick();
        continue;
      }
      attempts_[place] = {*proposal, spec};
      return start(place, pool_.has_worker(place) ? Task::inspect : Task::open);
    }
  }

  void start(size_t place, Task task) {
    TrialInHand& attempt = *attempts_[place];
    attempt.task = task;
    const Order order = task == Task::warm
                            ? Order{.task = task, .signature = attempt.signature, .spec = attempt.spec}
                            : Order{.task = task,
                                    .device = device_,
                                    .sampling = sampling_,
                                    .user = first_,
                                    .build_options = user_.options_for(attempt.spec.params)};
    pool_.start(place, order,
                std::max(sampling_.timeout_seconds, task == Task::warm ? 0 : least_compile_seconds));
  }

  void go_on(size_t place, const Answer& answer) {
    TrialInHand& attempt = *attempts_[place];
    const auto* loss = std::get_if<Loss>(&answer);
    if (attempt.task == Task::open)
      return loss != nullptr ? miss_opening(place, *loss) : note_opening(place, std::get<Message>(answer));
    if (loss != nullptr) {
      const char* whose = attempt.task == Task::inspect ? "that compiled it " : "";
      return end(place, Loss{loss->cause, whose + loss->what}.as_result_of(attempt.spec));
    }
    const auto& message = std::get<Message>(answer);
    if (message.failure) return end(place, *message.failure);
    if (attempt.task == Task::warm) return screen(place);

    attempt.compile_seconds = message.seconds;
    // What another device could build, this one may lack a type for, which only the job can tell.
    Signature& known =
        user_.signatures.try_emplace(user_.options_for(attempt.spec.params), *message.signature)
            .first->second;
    if (!message.signature->failure) known = *message.signature;
    if (known.failure)
      return end(place,
                 failed(attempt.spec, Cause::build_failed, user_.with_own_name(*message.signature->failure)));
    attempt.signature = known;
    try {
      attempt.spec = plan_.combinations.case_at(attempt.proposal.number, known);
    } catch (const UsageError& misfit) {
      return end(place, failed(attempt.spec, Cause::unsupported,
                               fmt::format("With these macros {}.", misfit.what())));
    }
    device_.is_cpu() ? start(place, Task::warm) : screen(place);
  }

  void note_opening(size_t place, const Message& message) {
    has_opened_ = true;
    failures_to_open_ = 0;
    if (message.device) {
      tuning_.campaign.run.update(*message.device);
      tuning_.journal.append(*message.device);
    }
    start(place, Task::inspect);
  }

  // A device may admit only so many processes, which is no fault of the trial's.
  void miss_opening(size_t place, const Loss& loss) {
    bool has_others = false;
    for (size_t other = 0; other < pool_.size(); ++other) has_others |= pool_.has_worker(other);
    if (!has_others) {
      ++failures_to_open_;
      return end(place, loss.as_result_of(attempts_[place]->spec));
    }
    retired_.insert(place);
    handed_back_.push_back(std::exchange(attempts_[place], std::nullopt)->proposal);
  }

  void screen(size_t place) {
    TrialInHand& attempt = *attempts_[place];
    attempt.task = Task::screen;
    const Order order{
        .task = Task::screen, .signature = attempt.signature, .lead = book_.lead(), .spec = attempt.spec};
    for (int retakes = 0;; ++retakes) {
      const uint64_t pauses = pause_count();
      const Answer answer = pool_.measure(place, order, sampling_.timeout_seconds);
      if (const auto* loss = std::get_if<Loss>(&answer)) return end(place, loss->as_result_of(attempt.spec));
      const auto& message = std::get<Message>(answer);
      if (message.failure) return end(place, *message.failure);
      const bool paused = pause_count() != pauses;
      if (paused && retakes < most_retakes_after_pauses) continue;
      std::vector<Block> blocks = {*message.block};
      // Beside the compilers a true event clock can seem false, and a wall time would be unfair to the trial.
      if (retakes == 0 && message.check->probe_agrees && !events_hold(*message.check, blocks)) continue;
      blocks[0].disturbed = pool_.load().was_busy() || paused;
      return end(place, result_of(*message.check, blocks, events_hold(*message.check, blocks), device_));
    }
  }

  void end(size_t place, const Result& result) {
    if (may_have_spoilt_worker(result)) pool_.end(place);
    const TrialInHand attempt = *std::exchange(attempts_[place], std::nullopt);
    book_.enter(attempt.proposal, result, attempt.compile_seconds);
    note_load(earlier_load_, pool_.load().so_far(), tuning_.campaign.run, tuning_.journal);
  }

  const Tuning& tuning_;
  const SearchPlan& plan_;
  const std::function<bool(double)>& has_time_;
  UserKernel& user_;
  const UserKernel first_;  // with one signature
  const Sampling& sampling_;
  const DeviceInfo& device_;
  TrialBook book_;
  Pool pool_;
  std::vector<std::optional<TrialInHand>> attempts_;
  std::set<size_t> retired_;
  std::deque<Proposal> handed_back_;
  OtherLoad earlier_load_;
  bool has_opened_ = false;
  int failures_to_open_ = 0;
};

}  // namespace

uint64_t SearchPlan::tried_in(const Run& run) const {
  return static_cast<uint64_t>(
      std::count_if(run.results.begin(), run.results.end(),
                    [&](const Result& result) { return combinations.is_about(result.spec); }));
}

bool take_trials(const Tuning& tuning, const SearchPlan& plan,
                 const std::function<bool(double lead)>& has_time) {
  try {
    return plan.trials == 0 || Trials(tuning, plan, has_time).take_all();
  } catch (const OutOfTime&) {
    return false;
  }
}

}  // namespace clsweep
