#include "backends/opencl/launcher.hpp"

#include "backends/opencl/bound_kernel.hpp"
#include "model/contents.hpp"

namespace clsweep::opencl {
namespace {

bool goes_up(const Copy& copy) { return copy.direction == Copy::Direction::up; }

cl_map_flags map_flags(const Copy& copy) {
  return goes_up(copy) ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
}

// A map that really moves a large buffer cannot be many times faster than reading it.
bool maps_move_nothing(const Session& session, cl_map_flags flags) {
  const uint64_t bytes = session.helper_bytes();
  const cl::CommandQueue& queue = session.plain_queue;
  const cl::Buffer buffer(session.context, CL_MEM_READ_WRITE, bytes);
  const Mapping pinned(queue, cl::Buffer(session.context, CL_MEM_ALLOC_HOST_PTR, bytes), CL_MAP_WRITE, bytes);
  Timing reads;
  Timing maps;
  const auto moves_nothing = [&] { return maps.fastest_wall < reads.fastest_wall / 3; };
  // A busy machine can delay several maps in a row, and a wrong "no" would publish an absurd bandwidth.
  const cl_uint most_rounds = session.info.unified_memory ? 100 : 5;
  for (cl_uint round = 0; round < 5 || (round < most_rounds && !moves_nothing()); ++round) {
    queue.enqueueFillBuffer(buffer, round, 0, bytes);
    queue.finish();
    const Stopwatch mapping;
    Mapping(queue, buffer, flags, bytes).finish();
    maps += Timing::of_batch(1, mapping.seconds());
    const Stopwatch reading;
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, pinned.bytes().data());
    reads += Timing::of_batch(1, reading.seconds());
  }
  return moves_nothing();
}

class StepLauncher final : public Launcher {
 public:
  StepLauncher(Session& session, Buffers& buffers, const Job& job)
      : session_(session), queue_(session.plain_queue), buffers_(buffers), job_(job), arrays_(job.arrays()) {
    for (const Kernel* step : job.kernels()) kernels_.emplace_back(session, buffers, job, *step);
    if (job.primer) primer_.emplace(session, buffers, job, std::get<Kernel>(*job.primer));
    const auto* first = std::get_if<Copy>(&job.steps.front());
    if (first != nullptr && first->memory == Copy::Memory::mapped) map_ = first;
    for (const Copy* copy : all_of_type<Copy>(job.steps)) {
      if (copy->second_queue) second_queue_ = &session.second_queue();
    }
  }

  // Each array's source gets its contents, and everything downstream of it is poisoned.
  void reset() override {
    for (const Array* array : arrays_) {
      const Copy* copy = job_.copy_of(*array);
      if (copy != nullptr) reset_host_copy(*copy);
      if (copy != nullptr && goes_up(*copy)) {
        buffers_.poison(*array);
      } else if (array->is_output()) {
        buffers_.restore(*array);
      }
    }
    checking_ = true;
  }

  Timing launch(uint64_t count) override {
    for (BoundKernel& kernel : kernels_) kernel.bind_arguments();
    const std::vector<Command> commands = commands_of_steps();
    Timing timing;
    try {
      while (timing.launches < count) {
        for (const Array* array : arrays_) {
          if (array->rewound) buffers_.rewind(*array);
        }
        timing += job_.timer == Timer::event
                      ? kernels_.front().timed_launch()
                      : Timing::of_batch(1, map_ != nullptr ? map_once() : run(commands));
      }
    } catch (const cl::Error& error) {
      // Copies that were enqueued before a refused kernel still use the host's memory.
      if (job_.has_copies()) clFinish(queue_());
      if (second_queue_ != nullptr) clFinish((*second_queue_)());
      for (const BoundKernel& kernel : kernels_) kernel.explain(error);
      throw;
    }
    return timing;
  }

  void prime() override {
    if (!primer_) return;
    primer_->bind_arguments();
    primer_->enqueue();
    queue_.finish();
  }

  void read(const Array& array, const PieceVisitor& visit) override {
    const Copy* copy = job_.copy_of(array);
    copy != nullptr && !goes_up(*copy) ? visit(0, host_copy(*copy)) : buffers_.read(array, visit);
  }

  bool zero_copy() override { return map_ != nullptr && maps_move_nothing(session_, map_flags(*map_)); }

 private:
  using Command = std::function<void()>;

  [[nodiscard]] const Array& array_of(const Copy& copy) const {
    return **std::find_if(arrays_.begin(), arrays_.end(),
                          [&](auto* array) { return array->name == copy.array; });
  }

  std::span<std::byte> host_copy(const Copy& copy) {
    return buffers_.host_copy(array_of(copy), copy.memory == Copy::Memory::pinned);
  }

  // Memory that the host's cores have just written is still in their caches, and a GPU copies it several
  // times more slowly than in a timed launch. So it is copied once, a download's with poison, before the
  // launch that must vouch for those times.
  void reset_host_copy(const Copy& copy) {
    const Array& array = array_of(copy);
    write_initial_in_parallel(goes_up(copy) ? array : Array{}, 0, host_copy(copy));
    if (map_ != nullptr) return;
    if (!goes_up(copy)) buffers_.poison(array);
    command_of(copy, queue_)();
    queue_.finish();
  }

  Command command_of(const Copy& copy, const cl::CommandQueue& queue) {
    const Array& array = array_of(copy);
    return
        [&queue, &copy, device = buffers_.elements(array), host = host_copy(copy).first(array.data_bytes())] {
          const cl_bool blocking = copy.blocking ? CL_TRUE : CL_FALSE;
          goes_up(copy) ? queue.enqueueWriteBuffer(device, blocking, 0, host.size(), host.data())
                        : queue.enqueueReadBuffer(device, blocking, 0, host.size(), host.data());
        };
  }

  // Everything is looked up here, so that only the driver's calls are timed.
  std::vector<Command> commands_of_steps() {
    std::vector<Command> commands;
    auto kernel = kernels_.cbegin();
    for (const Step& step : job_.steps) {
      if (const auto* copy = std::get_if<Copy>(&step)) {
        commands.push_back(command_of(*copy, copy->second_queue ? *second_queue_ : queue_));
      } else {
        commands.emplace_back([bound = kernel++] { bound->enqueue(); });
      }
    }
    return commands;
  }

  [[nodiscard]] double run(const std::vector<Command>& commands) const {
    const Stopwatch watch;
    for (uint64_t queued = 0; queued < job_.queue_depth; ++queued) {
      for (const Command& command : commands) command();
    }
    if (second_queue_ != nullptr) {
      // A driver may hold a queue's commands back until it is flushed, and the two would run in turn.
      queue_.flush();
      second_queue_->finish();
      // Mesa 22 finishes only what was enqueued since the last flush.
      queue_.enqueueMarkerWithWaitList();
    }
    // Even a blocking write may return as soon as the driver has taken its own copy.
    queue_.finish();
    return watch.seconds() / static_cast<double>(job_.queue_depth);
  }

  // Only mapping and unmapping are timed: what the host does in between is its own work.
  double map_once() {
    const Array& array = array_of(*map_);
    const std::span<std::byte> host = host_copy(*map_).first(array.data_bytes());
    // A driver need not fetch a buffer again that has not changed, so change it, in its guard.
    queue_.enqueueCopyBuffer(buffers_.elements(array), buffers_.elements(array), array.data_bytes() + 8,
                             array.data_bytes(), 8);
    queue_.finish();

    const Stopwatch mapping;
    Mapping mapped(queue_, buffers_.elements(array), map_flags(*map_), host.size());
    const double seconds = mapping.seconds();
    if (std::exchange(checking_, false)) {
      goes_up(*map_) ? std::memcpy(mapped.bytes().data(), host.data(), host.size())
                     : std::memcpy(host.data(), mapped.bytes().data(), host.size());
    }
    const Stopwatch unmapping;
    mapped.finish();
    return seconds + unmapping.seconds();
  }

  Session& session_;
  const cl::CommandQueue& queue_;
  const cl::CommandQueue* second_queue_ = nullptr;  // if a step uses it
  Buffers& buffers_;
  const Job& job_;
  std::vector<const Array*> arrays_;
  std::vector<BoundKernel> kernels_;
  std::optional<BoundKernel> primer_;
  const Copy* map_ = nullptr;  // a map is its job's only step
  bool checking_ = false;      // the next launch is a checked one
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(Session& session, Buffers& buffers, const Job& job) {
  return std::make_unique<StepLauncher>(session, buffers, job);
}

}  // namespace clsweep::opencl
