// The only use of CLI11. It collects text; the commands check it.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <sstream>

#include "cli/build_info.hpp"
#include "cli/commands.hpp"
#include "model/errors.hpp"
#include "platform/terminal.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 4> scripts = {
    {{"table", "Tables from saved results"},
     {"report", "One self-contained page with plots"},
     {"compare", "What really changed between two runs"},
     {"fleet", "The same run on many nodes, through Slurm"}}};

using Words = std::vector<std::string>;

// Declares the options of one command.
class Command {
 public:
  Command(CLI::App& app, const char* name, const char* purpose, const char* example)
      : app_(*app.add_subcommand(name, purpose)) {
    app_.footer(fmt::format("Example:\n  {}", example));
  }

  [[nodiscard]] bool chosen() const { return app_.parsed(); }

  // Stored under its first name. A list that is given twice is both lists.
  void value(OptionValues& values, const std::string& names, const char* kind, const char* help) {
    const std::string key = names.substr(2, names.find(',') - 2);
    const bool is_list = std::string_view(kind) == "LIST";
    each(names, kind, help, [&values, key, is_list](const std::string& text) {
      values[key] = is_list && values.contains(key) ? values[key] + "," + text : text;
    });
  }
  void value(std::optional<std::string>& value, const char* name, const char* kind, const char* help) {
    each(name, kind, help, [&value](const std::string& text) { value = text; });
  }
  void value(Words& values, const char* name, const char* kind, const char* help) {
    each(name, kind, help, [&values](const std::string& text) { values.push_back(text); });
  }
  void flag(bool& value, const char* name, const char* help) { app_.add_flag(name, value, help); }
  void flag(OptionValues& values, const std::string& name, const char* help) {
    app_.add_flag_callback(
        name, [&values, name] { values[name.substr(2)]; }, help);
  }
  template <class T>
  void positional(T& value, const char* name, const char* help, bool required = true) {
    app_.add_option(name, value, help)->required(required)->type_name("");
  }

  // Declares more options under a heading in the help, or hidden if that is empty.
  void start_group(const std::string& heading) { app_.option_defaults()->group(heading); }
  [[nodiscard]] Words given_in(const std::string& heading) const {
    Words given;
    for (const CLI::Option* option : app_.get_options()) {
      if (option->get_group() != heading || option->empty()) continue;
      given.push_back(option->get_lnames().empty() ? "-" + option->get_snames()[0]
                                                   : "--" + option->get_lnames()[0]);
    }
    return given;
  }

 private:
  void each(const std::string& names, const char* kind, const char* help,
            const std::function<void(const std::string&)>& take) {
    const auto take_all = [take](const CLI::results_t& texts) {
      std::for_each(texts.begin(), texts.end(), take);
      return true;
    };
    app_.add_option(names, take_all, help)
        ->type_name(kind)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  CLI::App& app_;
};

void declare_timing(Command& command, OptionValues& options) {
  command.flag(options, "--cold", "Measure with emptied caches as well");
  command.value(options, "--repetitions", "N", "Samples per case, in place of as many as --case-time allows");
  command.value(options, "--min-time", "S", "The least time of one sample (0.001)");
  command.value(options, "--case-time", "S", "How long a case may sample (0.1; three times that if tuned)");
  command.value(options, "--warm-up", "S", "The least time of a case's warm-up (0), or its launches: 10x");
  command.value(options, "--budget", "S", "Wall time for the run: 90, 2m, 1h30m");
}

void declare_devices(Command& command, OptionValues& options) {
  command.value(options, "--devices", "LIST", "gpu, cpu, openmp, serial, cl0.1, all, or part of a name");
}

void declare_result(Command& command, SweepArguments& sweep) {
  command.value(sweep.options, "--seed", "N", "The inputs' seed (1)");
  command.value(sweep.out, "--out", "FILE", "The result file (a new dated one), or - for stdout");
  command.value(sweep.label, "--label", "TEXT", "A name for the machine or the run, stored in the file");
  command.flag(sweep.verbose, "--verbose", "Pass on what the driver prints");
}

void declare_check(Command& command, CheckArguments& check, SweepArguments& sweep) {
  OptionValues& options = sweep.options;
  declare_devices(command, options);
  command.value(options, "--duration", "S", "The soak's length: 90, 10m, 2h (60); 0 leaves it out");
  command.value(options, "--memory", "PERCENT",
                "How much of the free memory to test (80; of the host's, 25); 0 leaves it out");
  command.value(check.against, "--against", "FILE|DIR", "Earlier results to hold the speeds against");
  command.flag(check.json, "--json", "Print the verdicts as JSON");
  command.value(options, "--timeout", "S",
                "How long a speed case, or a silence in another test, may last: 5 or more (60)");
  declare_result(command, sweep);
  command.flag(sweep.dry_run, "--dry-run", "Try the options, and say what would be checked");
}

void declare_sweep(Command& command, SweepArguments& sweep) {
  OptionValues& options = sweep.options;
  declare_devices(command, options);
  command.value(options, "--sizes,--size", "LIST",
                "Elements (256, 1M, 2^20, 1e6, 16x16), bytes (64MiB) or 2^10..2^24");
  command.value(options, "--local", "LIST",
                "Local sizes: auto, 64, 4x4, all; for tune also from macros: '[TX,TY]'");
  declare_timing(command, options);
  command.value(options, "--timeout", "S", "The time that one case may itself run (60; 20 for tune)");
  declare_result(command, sweep);
  command.flag(sweep.dry_run, "--dry-run", "Print the plan with its time and memory");
  command.flag(sweep.resume, "--resume", "Finish the run in --out");
}

void declare_run(Command& command, SweepArguments& sweep) {
  OptionValues& options = sweep.options;
  command.value(options, "--workloads", "LIST",
                "Names from `clsweep list`, or basic, memory, hierarchy, compute, transfer, all");
  command.value(options, "--types", "LIST",
                "i32, f32, f64, f16; for some workloads i8, i16, i64, bf16, tf32, fp8");
  command.value(options, "--variants", "LIST", "plain, tuned");
  command.value(options, "--params", "LIST", "Values of a workload's own axes: mode=pinned,mapped");
  command.value(options, "--threads", "LIST", "OpenMP threads (all usable cores)");
  command.flag(options, "--quick", "A run of 10 s");
  declare_sweep(command, sweep);
}

void declare_kernel(Command& command, TuneArguments& tune) {
  command.value(tune.values, "--kernel", "NAME", "Needed only if the file has several");
  command.value(tune.arguments, "--arg", "NAME=VALUE",
                "A scalar (a=2.0, n=size), or a buffer's contents (x=FILE.npy, x=0)");
  command.value(tune.lengths, "--length", "NAME=EXPR",
                "A pointer's elements, from size, local, groups and the macros");
  command.value(tune.expected, "--expect", "NAME=FILE.npy",
                "The right contents of a buffer after one launch");
  command.value(tune.values, "--rtol", "X", "Relative tolerance (1e-4 for float, 0 for integers)");
  command.value(tune.values, "--atol", "X",
                "Absolute tolerance (by default it follows the size of the values)");
  command.value(tune.reductions, "--reduce", "NAME=sum",
                "Compare the buffer's sum, since it holds partial results");
  command.value(tune.ignored, "--ignore", "NAME", "A buffer that is scratch space, and is not compared");
  command.value(tune.macros, "-D,--define", "NAME=V1,V2", "A macro's values; 1..64 doubles");
  command.value(tune.conditions, "--where", "EXPR", "Only the combinations for which this holds");
  command.value(tune.values, "--global", "EXPR",
                "The range, where it is not --size: size/4 or '[size_x/TX,size_y]'");
  command.value(tune.include_folders, "-I", "FOLDER", "Look for included files there too");
  command.value(tune.values, "--build-options", "TEXT", "Passed to the compiler");
  command.flag(tune.values, "--pad",
               "Round the global size up to whole groups: the kernel checks its bounds");
}

void declare_rates(Command& command, TuneArguments& tune) {
  command.value(tune.values, "--bytes", "N", "Bytes moved per element, for GB/s");
  command.value(tune.values, "--ops", "N", "Operations per element, for GFLOPS");
}

void declare_search(Command& command, TuneArguments& tune, OptionValues& options) {
  command.value(options, "--trials", "N",
                "Try at most N combinations on each device (all up to 1024, else 200)");
  command.value(options, "--search", "HOW", "model, random or all (model)");
  command.flag(options, "--no-audit", "Do not run the winner under Oclgrind");
  command.value(tune.save, "--save", "FILE",
                "Write the winner's macros, options, range and local size (.h, .json)");
  command.value(tune.t4, "--t4", "FILE", "Write the results in the T4 format too");
  command.value(tune.replay, "--replay", "SPACE.csv", "Search recorded times, with no kernel or device");
  command.flag(tune.json, "--json", "With --replay: print JSON");
}

constexpr const char* kernel_heading = "For your own kernel, as in tune but with one value for each macro";

// The rest of tune's options are taken too, into `unused`, so that a tune command can be told what to change.
void declare_show(Command& command, ShowArguments& show, SweepArguments& unused, TuneArguments& unused_tune) {
  command.positional(show.tune.path, "WORKLOAD|FILE", "A name from `clsweep list`, or OpenCL C source");
  command.value(show.options, "--sizes,--size", "SIZE", "The range (16, or 16x16)");
  command.value(show.options, "--local", "SIZE", "The local size");
  command.value(show.offset, "--offset", "SIZE", "A global offset, such as 4x0");
  command.value(show.options, "--devices", "D",
                "The device (the first of clsweep devices, a GPU if there is one)");
  command.value(show.options, "--types,--type", "TYPE", "One that `clsweep list` gives for the workload");
  command.value(show.options, "--seed", "N", "The inputs' seed (1)");
  command.value(show.options, "--timeout", "S",
                "Wall time to wait for the device (60; 20 for your own kernel)");
  command.value(show.out, "--out", "FILE", "Write a picture (.png, .ppm, .pgm) or the grid (.txt)");
  command.start_group(kernel_heading);
  command.value(show.buffers, "--buffer", "NAME", "The buffer to show (all that the launch changes)");
  declare_kernel(command, show.tune);
  command.flag(show.verbose, "--verbose", "Pass on what the driver prints, and the kernel's printf");
  command.start_group("");
  declare_rates(command, unused_tune);
  declare_search(command, unused_tune, unused.options);
  declare_timing(command, unused.options);
  command.value(unused.label, "--label", "TEXT", "");
  command.flag(unused.dry_run, "--dry-run", "");
  command.flag(unused.resume, "--resume", "");
}

// Returns false if the words asked for the help or the version, which is then printed.
bool parse(CLI::App& app, Words words) {
  const std::string first = words.empty() ? "" : words[0];
  std::string commands;
  bool known = false;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands += (commands.empty() ? "" : ", ") + command->get_name();
    known |= command->get_name() == first;
  }
  if (!known && !first.starts_with('-')) {
    throw UsageError(
        fmt::format("{}; choose from {}, or see clsweep --help",
                    first.empty() ? "a command is needed" : "there is no command '" + first + "'", commands));
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
    return true;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    print_result(wrapped_help(text.str()));
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see clsweep {}--help", error.what(), known ? first + " " : ""));
  }
}

}  // namespace

int run_command_line(Words words) {
  CLI::App app("Verified GB/s and GFLOPS for GPUs, CPUs through OpenCL, OpenMP and serial C++.", "clsweep");
  app.set_version_flag("--version", fmt::format("clsweep {}", build_info::version));
  app.allow_windows_style_options(false);  // /x is a path
  app.require_subcommand(1);
  app.footer("Example:\n  clsweep run --quick\n\nEach command has its own --help.");

  bool json = false;
  std::optional<std::string> timeout;
  Command devices(app, "devices", "Platforms and devices, with the serial and OpenMP hosts",
                  "clsweep devices --json");
  devices.flag(json, "--json", "Print JSON");
  devices.value(timeout, "--timeout", "S", "How long to wait for a driver, from 5 to 30 (30)");

  Command list(app, "list", "The workloads, with their types, variants, bytes and operations",
               "clsweep list");
  list.flag(json, "--json", "Print JSON");

  SweepArguments sweep;
  Command run(
      app, "run", "Measure, verify, write JSON and print the summary",
      "clsweep run --workloads multiply --sizes 1M,16M --local auto,64,256 --out multiply.json\n\n"
      "What is named runs as a full cross product; the rest comes from a sparse default plan.\n"
      "Google Benchmark's flags work too, such as --benchmark_filter=fill and --benchmark_list_tests.");
  declare_run(run, sweep);

  CheckArguments check_arguments;
  Command check(app, "check", "Is this hardware healthy? Speed, link, memory, a soak and the sensors",
                "clsweep check --devices gpu --duration 10m --out check.json");
  declare_check(check, check_arguments, sweep);

  ShowArguments show_arguments;
  TuneArguments tune_arguments;
  Command show(app, "show", "What each work-item wrote",
               "clsweep show group_index --size 16x16 --local 4x4\n"
               "  clsweep show saxpy.cl --size 16 --arg a=2 --arg n=size");
  declare_show(show, show_arguments, sweep, tune_arguments);

  SourceArguments source_arguments;
  Command source(app, "source", "A workload's OpenCL source, and how to launch its tuned form",
                 "clsweep source multiply --from run.json --types f32");
  source.positional(source_arguments.workload, "WORKLOAD", "A name from `clsweep list`");
  source.value(source_arguments.from, "--from", "FILE",
               "A result file, for the winner's build options and sizes");
  source.value(source_arguments.options, "--devices", "D", "The device in that file");
  source.value(source_arguments.options, "--types,--type", "TYPE", "The type in that file");

  Words files;
  std::optional<std::string> fraction;
  Command advise(app, "advise", "Which local size, and from which size on a device pays",
                 "clsweep advise run.json --fraction 0.8");
  advise.positional(files, "FILE", "Result files");
  advise.value(fraction, "--fraction", "X", "The share of a program that is offloaded, for Amdahl's law");
  advise.flag(json, "--json", "Print JSON");

  Command tune(app, "tune", "Find the fastest macros and local size for your own kernel",
               "clsweep tune saxpy.cl --size 4M --arg a=2.0 --arg n=size --bytes 12 --ops 2");
  tune.positional(tune_arguments.path, "FILE", "OpenCL C source, or a problem in the T1 format (.json)",
                  false);
  declare_kernel(tune, tune_arguments);
  declare_rates(tune, tune_arguments);
  declare_search(tune, tune_arguments, sweep.options);
  declare_sweep(tune, sweep);

  for (const auto& [name, purpose] : scripts) {
    if (!words.empty() && words[0] == name) script_command(name, {words.begin() + 1, words.end()});
    app.add_subcommand(name, purpose);
  }
  if (!words.empty() && (words[0] == "run" || words[0] == "tune"))
    sweep.benchmark = take_benchmark_flags(words, sweep.options);
  if (!parse(app, words)) return 0;

  if (devices.chosen()) return devices_command(json, timeout);
  if (list.chosen()) return list_command(json);
  if (run.chosen()) return run_command(std::move(sweep));
  if (check.chosen()) return check_command(check_arguments, std::move(sweep));
  if (show.chosen()) {
    show_arguments.for_kernel = show.given_in(kernel_heading);
    show_arguments.for_tune = show.given_in("");
    return show_command(show_arguments);
  }
  if (source.chosen()) return source_command(source_arguments);
  if (advise.chosen()) return advise_command(files, fraction, json);
  return tune_or_replay_command(tune_arguments, std::move(sweep));
}

}  // namespace clsweep
