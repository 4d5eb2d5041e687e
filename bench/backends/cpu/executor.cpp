#include "backends/cpu/executor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include "model/contents.hpp"
#include "model/errors.hpp"
#include "platform/pages.hpp"
#include "platform/threads.hpp"

namespace clsweep {
namespace {

// Calls body(begin, end) on this thread alone.
struct SerialTeam {
  template <class Body>
  static void split(const HostLoop& loop, const Body& body) {
    body(0, loop.items);
  }
  static uint64_t size(uint64_t /*wanted*/) { return 1; }
  static Facts conditions() {
    const machine::Cpus cpus = machine::cpus_of_thread();
    return {{"cpus", fmt::format("{}", fmt::join(cpus, " "))}};
  }
};

// Gives each thread the same stretch at every launch, so that it works on pages that it touched first.
struct OpenMpTeam {
  template <class Body>
  static void split(const HostLoop& loop, const Body& body) {
    const uint64_t grains = ceil_div(loop.items, loop.grain);
    const auto run = [&](uint64_t first, uint64_t last) {
      if (first < last) body(first * loop.grain, std::min(last * loop.grain, loop.items));
    };
#pragma omp parallel num_threads(loop.threads)
    if (loop.dynamic) {
#pragma omp for schedule(dynamic) nowait
      for (uint64_t grain = 0; grain < grains; ++grain) run(grain, grain + 1);
    } else {
      const auto me = static_cast<uint64_t>(omp_get_thread_num());
      const auto threads = static_cast<uint64_t>(omp_get_num_threads());
      run(grains * me / threads, grains * (me + 1) / threads);
    }
  }

  // Gathers a team, and counts it.
  static uint64_t size(uint64_t wanted) {
    uint64_t threads = 0;
#pragma omp parallel num_threads(wanted) reduction(+ : threads)
    {
      take_place_in_team();
      ++threads;
    }
    last_size = threads;
    return threads;
  }

  static Facts conditions() { return team_conditions(last_size); }

  static inline uint64_t last_size = 1;
};

uint64_t threads_of(const Job& job) { return std::get<HostLoop>(job.steps.front()).threads; }

// One clock reading around all launches: a small one is shorter than reading the clock.
template <class Team>
Timing run_loops(const std::vector<const HostLoop*>& loops, std::span<void* const> pointers, uint64_t count) {
  // Threads that have slept since the last turn are slow to start.
  Team::size(loops.front()->threads);
  const Stopwatch watch;
  for (uint64_t launch = 0; launch < count; ++launch) {
    for (const HostLoop* loop : loops) {
      Team::split(*loop, [&](uint64_t begin, uint64_t end) { loop->body(pointers, begin, end); });
    }
  }
  return Timing::of_batch(count, watch.seconds());
}

template <class Team>
class HostWorkspace final : public Workspace {
 public:
  std::unique_ptr<Launcher> prepare(const Job& job) override {
    if (const uint64_t granted = Team::size(threads_of(job)); granted != threads_of(job)) {
      throw Unsupported(
          fmt::format("OpenMP grants {} of the {} threads; see OMP_THREAD_LIMIT and OMP_MAX_ACTIVE_LEVELS.",
                      granted, threads_of(job)));
    }
    return std::make_unique<HostLauncher>(*this, job);
  }

  // Allocates and fills the array at first use.
  std::span<std::byte> storage(const Array& array, const Job& job) {
    Pages& pages = arrays_[array.name];
    if (pages.bytes().size() < array.total_bytes()) {
      pages = Pages();
      pages = Pages(array.total_bytes());
      const std::span<std::byte> memory = pages.bytes();
      Team::split({.items = memory.size(), .grain = 4 * KiB, .threads = threads_of(job)},
                  [&](uint64_t begin, uint64_t end) {
                    for (uint64_t at = begin; at < end; at += 4 * KiB) memory[at] = {};
                  });
      write_initial_in_parallel(array, 0, memory);
    }
    return pages.bytes().first(array.total_bytes());
  }

 private:
  class HostLauncher final : public Launcher {
   public:
    HostLauncher(HostWorkspace& workspace, const Job& job) : workspace_(workspace), job_(job) {}

    void reset() override {
      for (const Array* array : job_.arrays()) {
        if (array->is_output()) write_initial_in_parallel(*array, 0, storage(*array));
      }
    }

    Timing launch(uint64_t count) override {
      return run_loops<Team>(all_of_type<HostLoop>(job_.steps), pointers(), count);
    }

    void prime() override {
      if (job_.primer) run_loops<Team>({&std::get<HostLoop>(*job_.primer)}, pointers(), 1);
    }

    void read(const Array& array, const PieceVisitor& visit) override { visit(0, storage(array)); }

   private:
    std::span<std::byte> storage(const Array& array) { return workspace_.storage(array, job_); }

    std::vector<void*> pointers() {
      std::vector<void*> elements;
      for (const Array* array : job_.arrays()) elements.push_back(&storage(*array)[array->front_guard_bytes]);
      return elements;
    }

    HostWorkspace& workspace_;
    const Job& job_;
  };

  std::map<std::string, Pages> arrays_;
};

template <class Team>
class HostExecutor final : public Executor {
 public:
  std::unique_ptr<Workspace> new_workspace() override { return std::make_unique<HostWorkspace<Team>>(); }

  void evict_caches(const Job& job, uint64_t bytes) override {
    const std::span<const std::byte> memory = own_.storage({.name = "eviction", .length = bytes / 4}, job);
    Team::split({.items = memory.size(), .threads = threads_of(job)}, [&](uint64_t begin, uint64_t end) {
      const volatile std::byte* data = memory.data();
      for (uint64_t at = begin; at < end; at += 64) [[maybe_unused]] const std::byte value = data[at];
    });
  }

  Overhead overhead(const Job& job) override {
    const HostBody nothing = [](std::span<void* const> /*arrays*/, uint64_t /*begin*/, uint64_t /*end*/) {};
    const HostLoop loop{.body = nothing, .items = threads_of(job), .grain = 1, .threads = threads_of(job)};
    std::vector<double> walls;
    const Stopwatch watch;
    do {
      walls.push_back(run_loops<Team>({&loop}, {}, 16).wall());
    } while (walls.size() < 9 && watch.seconds() < 0.005);
    return Overhead::of(walls);
  }

  Facts conditions(bool /*with_link*/) override { return Team::conditions(); }

 private:
  HostWorkspace<Team> own_;
};

}  // namespace

std::unique_ptr<Executor> make_host_executor(const DeviceInfo& device) {
  if (device.kind == Kind::openmp) return std::make_unique<HostExecutor<OpenMpTeam>>();
  return std::make_unique<HostExecutor<SerialTeam>>();
}

}  // namespace clsweep
