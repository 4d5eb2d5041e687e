// What a workload hands to an executor: arrays with their right answers, and the steps of a launch.
#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <span>
#include <variant>

#include "model/case.hpp"

namespace clsweep {

// Writes elements [first, first + count) of some sequence to `out`. Called from many threads at once.
using Generator = std::function<void(void* out, uint64_t first, uint64_t count)>;

enum class Access { read, constant, write, read_write };

// How a kernel sees an array as an image.
struct Image {
  Extent size;  // in pixels, in 2 or 3 dimensions
  uint64_t channels = 4;
  bool normalized = false;  // its integers stand for floats up to 1

  bool operator==(const Image&) const = default;
};

// In memory an array is [front guard][elements][back guard]. The guards hold poison that must survive.
struct Array {
  std::string name;
  Access access = Access::read;
  Type type = Type::i32;
  uint64_t length = 0;
  uint64_t front_guard_bytes = 0;
  uint64_t back_guard_bytes = 0;

  std::optional<Image> image;  // it has no guards

  // The contents before a checked launch. Without it, poison.
  Generator initial;

  // Arrays of one name and type share their memory on a device, unless this differs. It stands for `initial`,
  // where that is not the same for all cases.
  std::string origin;

  // A kernel may read it too, so every launch must find those contents, the timed ones included.
  bool rewound = false;
  uint64_t period = 0;  // if not 0, those contents repeat after so many elements

  // The right answer, bit for bit. There are several where the device may fuse or round in several ways.
  std::vector<Generator> answers;
  uint64_t inputs_per_answer = 1;

  // Right too, but only in whole stretches: it lies a last bit from the others, and must not excuse a flipped
  // one.
  Generator close_answer;

  // For answers that are not exact: sees all elements, and throws WrongOutput.
  std::function<void(std::span<const std::byte>)> judge;

  // What to say of a write at this index out of bounds, where the length may be at fault and not the kernel.
  std::function<std::string(int64_t)> overrun_text;

  [[nodiscard]] bool is_output() const { return access == Access::write || access == Access::read_write; }
  [[nodiscard]] uint64_t data_bytes() const { return length * size_of(type); }
  [[nodiscard]] uint64_t period_bytes() const {
    return period > 0 ? std::min(period, length) * size_of(type) : data_bytes();
  }
  [[nodiscard]] uint64_t total_bytes() const { return front_guard_bytes + data_bytes() + back_guard_bytes; }
};

struct Scalar {
  std::vector<std::byte> bytes;
  bool is_count = false;  // a ulong that becomes a uint where the device has no 64-bit integers

  template <class T>
  static Scalar of(T value) {
    Scalar scalar{std::vector<std::byte>(sizeof value), std::is_same_v<T, uint64_t>};
    std::memcpy(scalar.bytes.data(), &value, sizeof value);
    return scalar;
  }
};

struct LocalMemory {
  uint64_t bytes = 0;
};

struct Sampler {
  enum class Addressing { none, clamp_to_edge, clamp, repeat, mirrored_repeat };
  Addressing addressing = Addressing::clamp_to_edge;
  bool normalized = false;  // coordinates run from 0 to 1
  bool linear = false;
};

using Argument = std::variant<Array, Scalar, LocalMemory, Sampler>;

struct Kernel {
  std::string source;
  std::string name;
  std::string build_options;
  Extent global;
  Extent local;
  Extent offset;

  // For instructions that NVIDIA's OpenCL compiler does not target. They stand in PTX comments that begin
  // with `//>`, and come to life when the program is loaded again for this target.
  std::string ptx_target;
};

// Runs items [begin, end). `arrays` has a pointer to the elements of each Array argument, in order.
using HostBody = std::function<void(std::span<void* const> arrays, uint64_t begin, uint64_t end)>;

struct HostLoop {
  HostBody body;
  uint64_t items = 0;
  uint64_t grain = 64;   // threads split the items at multiples of this
  bool dynamic = false;  // threads take a grain at a time, not one stretch each
  uint64_t threads = 1;
};

// Moves one of the job's arrays between the host and the device.
struct Copy {
  enum class Direction { up, down };
  enum class Memory { pageable, pinned, mapped };
  std::string array;
  Direction direction = Direction::up;
  Memory memory = Memory::pageable;
  bool blocking = true;
  bool second_queue = false;  // it runs beside the other steps, not after them
};

using Step = std::variant<Kernel, HostLoop, Copy>;

// What only a verified output can tell.
struct Findings {
  std::optional<uint64_t> ops;
  std::map<std::string, double> metrics;
};

// Those of the variants that hold a T.
template <class T, class Variant>
std::vector<const T*> all_of_type(const std::vector<Variant>& variants) {
  std::vector<const T*> found;
  for (const Variant& variant : variants) {
    if (const T* value = std::get_if<T>(&variant)) found.push_back(value);
  }
  return found;
}

struct Job {
  std::vector<Argument> arguments;  // in the kernels' order
  std::vector<Step> steps;          // one launch: host loops on a host; kernels and copies on a device
  uint64_t bytes = 0;
  uint64_t ops = 0;
  Check check = Check::verified;
  Timer timer = Timer::event;  // events time one kernel; anything else needs the wall clock
  uint64_t queue_depth = 1;    // launches that are enqueued before one wait

  // Where the job is about one array's size, its bytes. Otherwise all arrays make the working set.
  std::optional<uint64_t> working_set;

  // A kernel or host loop that runs, untimed, before each block of samples: it fills the caches where a few
  // launches would not.
  std::optional<Step> primer;

  // Runs after each check of the arrays, and may throw WrongOutput too.
  std::function<Findings()> conclude;

  [[nodiscard]] std::vector<const Array*> arrays() const { return all_of_type<Array>(arguments); }
  [[nodiscard]] std::vector<const Kernel*> kernels() const { return all_of_type<Kernel>(steps); }

  // The step that moves the array; null if it stays where it is.
  [[nodiscard]] const Copy* copy_of(const Array& array) const;
  [[nodiscard]] bool has_copies() const { return !all_of_type<Copy>(steps).empty(); }
  [[nodiscard]] uint64_t working_set_bytes() const;
};

// The memory that a job's arrays take. A CPU's count as the host's too.
struct Footprint {
  uint64_t device_bytes = 0;
  uint64_t host_bytes = 0;
};

// A `cold` job also needs the data with which the caches are emptied.
Footprint footprint_of(const Job& job, const DeviceInfo& device, bool cold);

// Throws a CaseFailure, naming the limit, if the job cannot run on the device.
void require_fit(const Job& job, const DeviceInfo& device, uint64_t free_host_bytes, bool cold = false);

}  // namespace clsweep
