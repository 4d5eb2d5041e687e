#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/checkup.hpp"
#include "model/errors.hpp"
#include "model/form.hpp"
#include "model/statistics.hpp"
#include "model/timing.hpp"

namespace clsweep {

// The form that won a tuned case's search, with what it takes to launch it again.
struct TunedForm {
  std::string name;
  std::optional<std::string> kernel;
  std::optional<std::string> build_options;
  std::optional<std::string> ptx_target;
  Extent global;
  uint64_t candidates = 0;
};

// Something to know about an ok case, as a code and a sentence.
struct Note {
  enum class Code {
    wall_clock,
    form_left_out,
    search_disturbed,
    samples_replaced,
    many_samples_replaced,
    cut_short,
    coarse_answer,
    caveat,
    other
  };
  Code code = Code::other;
  std::string text;
};
constexpr auto names(Note::Code /*tag*/) {
  return std::array{"wall_clock",
                    "form_left_out",
                    "search_disturbed",
                    "samples_replaced",
                    "many_samples_replaced",
                    "cut_short",
                    "coarse_answer",
                    "caveat",
                    "other"};
}

// The form in which a case is measured, and how it was found.
struct Choice {
  Form form;
  uint64_t candidates = 0;
  std::vector<Note> notes;
};

// The median times of a case's blocks of samples. Blocks of one round were taken one after another.
struct BlockTimes {
  static constexpr uint64_t no_round = 0;  // for samples from a journal of version 1.0

  std::vector<uint64_t> rounds;
  std::vector<double> seconds;
  std::vector<double> wall_seconds;
  double span_seconds = 0;  // from the first to the last
};

struct Result {
  Case spec;
  Status status = Status::ok;
  std::optional<std::string> reason;
  std::optional<Cause> cause;
  bool pending = false;  // cut by the budget or an interrupt: --resume takes it up
  std::optional<Check> check;
  uint64_t bytes = 0;
  uint64_t ops = 0;
  uint64_t working_set_bytes = 0;
  std::optional<Regime> regime;
  std::optional<Timer> timer;
  std::optional<Estimate> seconds;
  std::optional<double> wall_seconds;
  std::optional<BlockTimes> blocks;
  bool disturbed = false;  // other programs were busy during some of those blocks
  uint64_t launches_per_sample = 0;
  bool zero_copy = false;
  std::optional<TunedForm> form;
  std::map<std::string, double> metrics;
  Facts conditions;
  std::vector<Note> notes;
  // For the winner of `tune`: "clean", or sentences that name a race or say why Oclgrind did not look.
  std::optional<std::string> audit;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
  [[nodiscard]] bool noisy() const { return seconds && !seconds->precise(); }
  [[nodiscard]] bool has_note(Note::Code code) const;

  // The one place where rates are computed. A case that is not ok has none.
  [[nodiscard]] std::optional<double> gb_per_s() const { return zero_copy ? std::nullopt : rate(bytes); }
  [[nodiscard]] std::optional<double> gops() const { return rate(ops); }

  // Turns the case into a failure and drops every measurement.
  void fail(Cause code, std::string_view why);

 private:
  [[nodiscard]] std::optional<double> rate(uint64_t amount) const;
};

Result failed(const Case& spec, Cause cause, std::string_view reason);

// The samples that one case took in one turn.
struct Block {
  uint64_t round = BlockTimes::no_round;
  double at_seconds = 0;  // of measuring, since the run began
  bool disturbed = false;
  std::vector<Timing> samples;
  std::vector<Timing> checked;  // launches on a poisoned output, made because a sample was implausibly fast
};

// What there is of a case that has no result yet, so that neither a lost worker nor a stopped run loses it.
struct Unfinished {
  std::string work;  // the form and the length of the launch: blocks of other work are of no use
  std::optional<Choice> choice;
  std::vector<Block> blocks;

  void add(const Unfinished& later);
};

// By the name of the case.
using UnfinishedCases = std::map<std::string, Unfinished>;

// How long other programs were busy during a run, and the most cores that they used.
struct OtherLoad {
  double seconds = 0;
  double cores = 0;
};

// Options as the user typed them, by name without the dashes. A flag has an empty value.
using OptionValues = std::map<std::string, std::string>;

// The combinations of macros and local size that `tune` had to choose from, on one device at one size.
struct SearchedSpace {
  std::string device;
  Extent size;
  bool cold = false;
  uint64_t combinations = 0;
  uint64_t valid = 0;  // those that meet the conditions
};

struct RunInfo {
  std::string version;
  std::string date;
  uint64_t seed = 1;
  bool complete = false;
  std::optional<std::string> label;
  std::string command;
  bool users_kernel = false;          // the command is `tune`
  std::optional<std::string> inputs;  // for `tune`: a digest of the source and the arrays
  std::vector<SearchedSpace> spaces;
  OptionValues options;
  double seconds = 0;
  std::string compiler;
  std::string flags;
  std::string build_type;
  std::string os;
  Facts conditions;
  OtherLoad busy;
  std::vector<std::string> problems;
  std::vector<std::string> warnings;
};

// Everything that a result file or a journal holds.
struct Run {
  RunInfo info;
  std::vector<DeviceInfo> devices;
  std::vector<Result> results;
  UnfinishedCases unfinished;
  std::optional<Checkup> check;

  [[nodiscard]] const DeviceInfo& device(const std::string& id) const;

  // Replaces the device that has this id.
  void update(const DeviceInfo& device);

  // 0 if nothing failed and something was measured, else 1.
  [[nodiscard]] int exit_status() const;
};

// What bounds a launch that took `seconds`, where an empty one takes `empty_launch_seconds`.
Regime regime_of(double seconds, double empty_launch_seconds, uint64_t working_set_bytes,
                 uint64_t cache_bytes);

}  // namespace clsweep
