// The one interface behind OpenCL, OpenMP and serial C++.
#pragma once

#include <memory>

#include "model/job.hpp"
#include "model/signature.hpp"
#include "model/timing.hpp"

namespace clsweep {

// Sees a piece of an array that starts at byte `offset`, guards counted.
using PieceVisitor = std::function<void(uint64_t offset, std::span<const std::byte> piece)>;

// One job, ready to launch. Launchers of one workspace share arrays of the same name.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Poisons the outputs, and restores those that are inputs too.
  virtual void reset() = 0;
  virtual Timing launch(uint64_t count) = 0;

  // Runs the job's primer.
  virtual void prime() = 0;

  // Shows the visitor all of an output, in order.
  virtual void read(const Array& array, const PieceVisitor& visit) = 0;

  // Whether this is a map that moves no data.
  virtual bool zero_copy() { return false; }
};

// A set of arrays, which lasts as long as this does.
class Workspace {
 public:
  virtual ~Workspace() = default;

  // Builds the job. The job and the workspace must outlive the launcher.
  virtual std::unique_ptr<Launcher> prepare(const Job& job) = 0;
};

// A question about a user's kernel.
struct Inspection {
  std::string source;
  std::string kernel;  // empty: the only one in the file
  std::string options;
  bool with_dimensions = false;  // which can take one more build
  // Explains a typedef by calling `resolve`, or from an earlier answer for the same options.
  std::function<Parameter(const Parameter& declared, const std::string& options_that_matter,
                          const std::function<Parameter()>& resolve)>
      recall;
};

class Executor {
 public:
  virtual ~Executor() = default;

  virtual std::unique_ptr<Workspace> new_workspace() = 0;

  // Reads `bytes` of other data, so that the next launch finds none of its own in a cache.
  virtual void evict_caches(const Job& job, uint64_t bytes) = 0;

  // What a launch like this job's costs, right now, when it does nothing.
  virtual Overhead overhead(const Job& job) = 0;

  // Whether the device's event clock, right now, times a long launch as the wall clock does.
  virtual bool event_clock_holds() { return false; }

  // The last-level cache by the bend in the size curve, where there is one to find.
  virtual std::optional<uint64_t> measure_cache() { return std::nullopt; }

  // Builds a user's kernel, and keeps it for the jobs that follow. Only OpenCL can.
  virtual Signature inspect(const Inspection& /*inspection*/) {
    return {.failure = "a host runs no kernels"};
  }
  // Frees the programs that were built so far, if they are many.
  virtual void trim_programs() {}
  // Clocks, temperature and throttling at this moment, where they can be read.
  virtual Facts conditions(bool /*with_link*/) { return {}; }
};

}  // namespace clsweep
