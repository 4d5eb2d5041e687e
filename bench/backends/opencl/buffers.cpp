#include "backends/opencl/buffers.hpp"

#include "model/contents.hpp"

namespace clsweep::opencl {

Mapping::Mapping(const cl::CommandQueue& queue, cl::Buffer buffer, cl_map_flags flags, uint64_t bytes)
    : queue_(queue),
      buffer_(std::move(buffer)),
      bytes_(static_cast<std::byte*>(queue.enqueueMapBuffer(buffer_, CL_TRUE, flags, 0, bytes)), bytes) {}

Mapping::~Mapping() {
  if (bytes_.empty()) return;
  clEnqueueUnmapMemObject(queue_(), buffer_(), bytes_.data(), 0, nullptr, nullptr);
  clFinish(queue_());
}

void Mapping::finish() {
  queue_.enqueueUnmapMemObject(buffer_, std::exchange(bytes_, {}).data());
  queue_.finish();
}

Buffers::Slot& Buffers::slot(const Array& array) {
  const std::tuple key(array.name, array.type);
  const Purpose purpose = array.origin.empty() ? Purpose{}
                                               : Purpose{array.origin, array.access, array.front_guard_bytes,
                                                         array.rewound, array.period};
  if (Slot& known = slots_[key]; known.bytes >= array.total_bytes() && known.purpose == purpose) return known;
  slots_.erase(key);
  Slot& slot = slots_[key];
  // A CPU's driver gets the huge pages that the hosts' loops have too. PoCL would take small ones, and lose a
  // tenth of its bandwidth.
  const bool own_pages = session_.info.is_cpu() && array.total_bytes() >= MiB;
  if (own_pages) slot.pages = Pages(array.total_bytes());
  slot.whole = slot.elements =
      cl::Buffer(session_.context, flags_of(array.access) | (own_pages ? CL_MEM_USE_HOST_PTR : 0),
                 array.total_bytes(), slot.pages.bytes().data());
  write(slot, array, !array.initial);
  if (array.front_guard_bytes > 0) {
    const cl_buffer_region region{static_cast<size_t>(array.front_guard_bytes),
                                  static_cast<size_t>(array.total_bytes() - array.front_guard_bytes)};
    slot.elements = slot.whole.createSubBuffer(flags_of(array.access), CL_BUFFER_CREATE_TYPE_REGION, &region);
  }
  if (array.rewound) {
    slot.pristine = cl::Buffer(session_.context, CL_MEM_READ_ONLY, array.period_bytes());
    session_.queue.enqueueCopyBuffer(slot.whole, slot.pristine, array.front_guard_bytes, 0,
                                     array.period_bytes());
    session_.queue.finish();
  }
  slot.bytes = array.total_bytes();
  slot.purpose = purpose;
  return slot;
}

const DeviceImage& Buffers::image(const Array& array) {
  const std::tuple key(array.name, array.type);
  if (const auto known = images_.find(key); known != images_.end() && !known->second.holds(array))
    images_.erase(known);
  return images_.try_emplace(key, session_, array).first->second;
}

void Buffers::restore(const Array& array) {
  array.image ? image(array).rewind() : write(slot(array), array, !array.initial);
}

void Buffers::rewind(const Array& array) {
  if (array.image) return image(array).rewind();
  const Slot& found = slot(array);
  if (found.pristine() == nullptr) return;
  for (uint64_t at = 0; at < array.data_bytes(); at += array.period_bytes()) {
    session_.queue.enqueueCopyBuffer(found.pristine, found.elements, 0, at,
                                     std::min(array.period_bytes(), array.data_bytes() - at));
  }
  session_.queue.finish();
}

std::unique_ptr<Mapping> Buffers::pinned_memory(uint64_t bytes) const {
  return std::make_unique<Mapping>(session_.queue, cl::Buffer(session_.context, CL_MEM_ALLOC_HOST_PTR, bytes),
                                   CL_MAP_READ | CL_MAP_WRITE, bytes);
}

std::span<std::byte> Buffers::staging(uint64_t wanted) {
  if (!staging_) staging_ = pinned_memory(session_.helper_bytes());
  return staging_->bytes().first(std::min(wanted, session_.helper_bytes()));
}

std::span<std::byte> Buffers::host_copy(const Array& array, bool pinned) {
  Slot& found = slot(array);
  if (pinned && !found.pinned) found.pinned = pinned_memory(found.bytes);
  if (!pinned && found.pageable.bytes().empty()) found.pageable = Pages(found.bytes);
  return (pinned ? found.pinned->bytes() : found.pageable.bytes()).first(array.total_bytes());
}

void Buffers::write(const Slot& slot, const Array& array, bool only_poison) {
  const cl::CommandQueue& queue = session_.queue;
  const uint64_t total = array.total_bytes();
  if (session_.info.unified_memory) {
    Mapping mapping(queue, slot.whole, CL_MAP_WRITE_INVALIDATE_REGION, total);
    write_initial_in_parallel(only_poison ? Array{} : array, 0, mapping.bytes());
    mapping.finish();
  } else if (only_poison && total % sizeof poison_pattern == 0) {
    // NVIDIA's fill fails far into a large buffer, so the rest is copied from the start.
    queue.enqueueFillBuffer(slot.whole, poison_pattern, 0, std::min(GiB, total));
    for (uint64_t at = GiB; at < total; at += GiB) {
      queue.enqueueCopyBuffer(slot.whole, slot.whole, 0, at, std::min(GiB, total - at));
    }
    queue.finish();
  } else {
    for (uint64_t at = 0; at < total; at += session_.helper_bytes()) {
      const std::span<std::byte> piece = staging(total - at);
      write_initial_in_parallel(only_poison ? Array{} : array, at, piece);
      queue.enqueueWriteBuffer(slot.whole, CL_TRUE, at, piece.size(), piece.data());
    }
    // A blocking write may still be on its way, and other queues do not wait for it.
    queue.finish();
  }
  if (only_poison) confirm_poison(slot, total);
}

// A driver that drops the poison as well as the launch would leave an earlier right answer in place.
void Buffers::confirm_poison(const Slot& slot, uint64_t bytes) const {
  for (const uint64_t at : {uint64_t{0}, bytes / 16 * 8}) {
    std::array<std::byte, 8> sample{};
    const auto piece = std::span(sample).first(std::min<uint64_t>(sample.size(), bytes - at));
    session_.queue.enqueueReadBuffer(slot.whole, CL_TRUE, at, piece.size(), piece.data());
    if (!is_poison(piece, at)) {
      throw WrongOutput("A buffer did not read back as it was just written, so no output can be checked.");
    }
  }
}

void Buffers::read(const Array& array, const PieceVisitor& visit) {
  if (array.image) {
    std::vector<std::byte> pixels(array.data_bytes());
    clsweep::poison(pixels, 0);
    image(array).read(pixels);
    return visit(0, pixels);
  }
  const cl::Buffer& buffer = slot(array).whole;
  const uint64_t total = array.total_bytes();
  if (session_.info.unified_memory)
    return visit(0, Mapping(session_.queue, buffer, CL_MAP_READ, total).bytes());
  for (uint64_t at = 0; at < total; at += session_.helper_bytes()) {
    const std::span<std::byte> piece = staging(total - at);
    // A read that is dropped or cut short must not find the last check's answer here.
    for (size_t mark = 0; mark < piece.size(); mark += 64 * KiB) {
      std::memset(&piece[mark], 0x7F, std::min<size_t>(8, piece.size() - mark));
    }
    piece.back() = std::byte{0x7F};
    session_.queue.enqueueReadBuffer(buffer, CL_TRUE, at, piece.size(), piece.data());
    visit(at, piece);
  }
}

}  // namespace clsweep::opencl
