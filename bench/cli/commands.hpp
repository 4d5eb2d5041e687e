// The commands, after the command line has been taken apart. Each returns the exit status, or throws.
#pragma once

#include "cli/benchmark_flags.hpp"
#include "model/result.hpp"

namespace clsweep {

// What `run` and `tune` share.
struct SweepArguments {
  OptionValues options;  // what decides the cases and how they are measured; stored with the results
  std::optional<std::string> out;
  std::optional<std::string> label;
  bool dry_run = false;
  bool resume = false;
  bool verbose = false;
  BenchmarkFlags benchmark;
};

struct TuneArguments {
  std::string path;
  std::vector<std::string> arguments;
  std::vector<std::string> lengths;
  std::vector<std::string> expected;
  std::vector<std::string> reductions;
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  std::vector<std::string> ignored;
  std::vector<std::string> conditions;
  OptionValues values;  // kernel, global, rtol, atol, bytes, ops, build-options, pad
  std::optional<std::string> replay;
  bool json = false;
  std::vector<std::string> save;
  std::optional<std::string> t4;
};

struct CheckArguments {
  std::vector<std::string> against;
  bool json = false;
};

// What `run.command` of a check starts with.
constexpr std::string_view check_command_name = "clsweep check";

struct ShowArguments {
  OptionValues options;
  std::optional<std::string> offset;
  std::optional<std::string> out;
  TuneArguments tune;  // its path may be a workload's name
  std::vector<std::string> buffers;
  bool verbose = false;
  // The names of the options that were given, of those for a user's kernel and of those for `tune` alone.
  std::vector<std::string> for_kernel;
  std::vector<std::string> for_tune;
};

struct SourceArguments {
  std::string workload;
  OptionValues options;
  std::optional<std::string> from;
};

int devices_command(bool json, const std::optional<std::string>& timeout);
int list_command(bool json);
int run_command(SweepArguments arguments);
int check_command(const CheckArguments& check, SweepArguments arguments);
int tune_command(TuneArguments tune, SweepArguments arguments);
int tune_or_replay_command(const TuneArguments& tune, SweepArguments arguments);
int show_command(const ShowArguments& arguments);
int show_kernel(const ShowArguments& arguments);
int source_command(const SourceArguments& arguments);
int advise_command(const std::vector<std::string>& files, const std::optional<std::string>& fraction,
                   bool json);

// Replaces this process with the Python script of that name.
[[noreturn]] void script_command(const std::string& name, const std::vector<std::string>& arguments);

// `words` leaves out the program's name.
int run_command_line(std::vector<std::string> words);

}  // namespace clsweep
