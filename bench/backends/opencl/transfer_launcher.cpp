#include "backends/opencl/transfer_launcher.hpp"

#include "backends/opencl/kernel_launcher.hpp"
#include "model/contents.hpp"

namespace clsweep::opencl {
namespace {

class TransferLauncher final : public Launcher {
 public:
  TransferLauncher(Session& session, Buffers& buffers, const Job& job)
      : session_(session),
        queue_(session.plain_queue),
        buffers_(buffers),
        job_(job),
        transfer_(*job.transfer) {
    if (job.kernel) kernel_ = std::make_unique<KernelLauncher>(session, buffers, job);
  }

  // Each array's source gets its contents, and everything downstream of it is poisoned.
  void reset() override {
    for (const Array* array : job_.arrays()) {
      write_initial_in_parallel(goes_up(*array) ? *array : Array{}, 0, host_copy(*array));
      goes_up(*array) ? buffers_.poison(*array) : buffers_.restore(*array);
    }
    checking_ = true;
  }

  Timing launch(uint64_t count) override {
    Timing timing;
    while (timing.launches < count) timing += Timing::of_batch(1, is_mapped() ? map_once() : copy_once());
    return timing;
  }

  void read(const Array& array, const PieceVisitor& visit) override {
    goes_up(array) ? buffers_.read(array, visit) : visit(0, host_copy(array));
  }

  // A map that really moves a large buffer cannot be many times faster than reading it.
  bool zero_copy() override {
    if (!is_mapped()) return false;
    constexpr uint64_t bytes = 32 * MiB;
    const cl::Buffer buffer(session_.context, CL_MEM_READ_WRITE, bytes);
    const Mapping pinned(queue_, cl::Buffer(session_.context, CL_MEM_ALLOC_HOST_PTR, bytes), CL_MAP_WRITE,
                         bytes);
    Timing reads;
    Timing maps;
    const auto moves_nothing = [&] { return maps.fastest_wall < reads.fastest_wall / 3; };
    // A busy machine can delay several maps in a row, and a wrong "no" would publish an absurd bandwidth.
    const cl_uint most_rounds = session_.info.unified_memory ? 100 : 5;
    for (cl_uint round = 0; round < 5 || (round < most_rounds && !moves_nothing()); ++round) {
      queue_.enqueueFillBuffer(buffer, round, 0, bytes);
      queue_.finish();
      const Stopwatch mapping;
      Mapping(queue_, buffer, map_flags(), bytes).finish();
      maps += Timing::of_batch(1, mapping.seconds());
      const Stopwatch reading;
      queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, pinned.bytes().data());
      reads += Timing::of_batch(1, reading.seconds());
    }
    return moves_nothing();
  }

 private:
  [[nodiscard]] bool is_mapped() const { return transfer_.memory == Transfer::Memory::mapped; }
  [[nodiscard]] bool goes_up(const Array& array) const { return transfer_.upload && array.initial; }
  [[nodiscard]] cl_map_flags map_flags() const {
    return transfer_.upload ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
  }

  std::span<std::byte> host_copy(const Array& array) {
    return buffers_.host_copy(array, transfer_.memory == Transfer::Memory::pinned);
  }

  double copy_once() {
    struct Copy {
      const cl::Buffer& device;
      std::span<std::byte> host;
    };
    std::vector<Copy> up;
    std::vector<Copy> down;
    for (const Array* array : job_.arrays()) {
      (goes_up(*array) ? up : down)
          .push_back({buffers_.elements(*array), host_copy(*array).first(array->data_bytes())});
    }
    const cl_bool blocking = transfer_.blocking ? CL_TRUE : CL_FALSE;
    const Stopwatch watch;
    for (const Copy& copy : up)
      queue_.enqueueWriteBuffer(copy.device, blocking, 0, copy.host.size(), copy.host.data());
    try {
      if (kernel_) kernel_->enqueue();
    } catch (const cl::Error& error) {
      queue_.finish();
      kernel_->explain(error);
      throw;
    }
    for (const Copy& copy : down)
      queue_.enqueueReadBuffer(copy.device, blocking, 0, copy.host.size(), copy.host.data());
    // A blocking write may return as soon as the driver has taken its own copy.
    queue_.finish();
    return watch.seconds();
  }

  // Only mapping and unmapping are timed: what the host does in between is its own work.
  double map_once() {
    const Array& array = *job_.arrays().front();
    const std::span<std::byte> host = host_copy(array).first(array.data_bytes());
    // A driver need not fetch a buffer again that has not changed, so change it, in its guard.
    queue_.enqueueCopyBuffer(buffers_.elements(array), buffers_.elements(array), array.data_bytes() + 8,
                             array.data_bytes(), 8);
    queue_.finish();
    const Stopwatch mapping;
    Mapping mapped(queue_, buffers_.elements(array), map_flags(), host.size());
    const double seconds = mapping.seconds();
    if (std::exchange(checking_, false)) {
      transfer_.upload ? std::memcpy(mapped.bytes().data(), host.data(), host.size())
                       : std::memcpy(host.data(), mapped.bytes().data(), host.size());
    }
    const Stopwatch unmapping;
    mapped.finish();
    return seconds + unmapping.seconds();
  }

  Session& session_;
  const cl::CommandQueue& queue_;
  Buffers& buffers_;
  const Job& job_;
  const Transfer& transfer_;
  std::unique_ptr<KernelLauncher> kernel_;
  bool checking_ = false;  // the next launch is a checked one
};

}  // namespace

std::unique_ptr<Launcher> make_transfer_launcher(Session& session, Buffers& buffers, const Job& job) {
  return std::make_unique<TransferLauncher>(session, buffers, job);
}

}  // namespace clsweep::opencl
