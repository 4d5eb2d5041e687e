#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/extent.hpp"
#include "model/types.hpp"
#include "model/vocabulary.hpp"

namespace clsweep {

// Named values kept as text. The result file writes those that read as numbers or booleans as such.
using Facts = std::map<std::string, std::string>;

// A working set of this many times the last-level cache is served by memory.
constexpr uint64_t memory_from_caches = 4;

// As large as the caches of all but a few GPUs.
constexpr uint64_t assumed_gpu_cache_bytes = 128 * MiB;

struct Platform {
  std::string name;
  std::string vendor;
  std::string version;
};

struct Cache {
  uint64_t level = 0;
  uint64_t bytes = 0;
};

struct TheoreticalPeaks {
  std::optional<double> gb_per_s;
  std::optional<double> gflops_f32;
  std::string source;
};

struct DeviceInfo {
  std::string id;
  Kind kind = Kind::serial;
  std::string name;
  std::optional<std::string> board_name;
  std::string vendor;
  std::string driver;
  std::string version;
  std::optional<Platform> platform;
  std::optional<std::string> pci_address;
  std::optional<std::string> uuid;      // kept only where nothing else tells two devices apart
  std::vector<std::string> lookalikes;  // where nothing at all does: the ids of them all, in order
  std::optional<std::string> unusable;  // why no case can run on it
  uint64_t compute_units = 1;
  uint64_t clock_mhz = 0;
  uint64_t memory_bytes = 0;
  uint64_t max_alloc_bytes = 0;
  uint64_t local_memory_bytes = 0;
  uint64_t constant_memory_bytes = 0;
  uint64_t max_work_group_size = 0;
  std::vector<uint64_t> max_work_item_sizes;
  bool fp64 = false;
  bool fp16 = false;
  bool int64 = true;
  bool packed_dot = false;          // the driver has a function for dot products of four packed bytes
  Extent max_image_size;            // of a 2D image; empty if the device has no images
  uint64_t compute_capability = 0;  // NVIDIA's generation, 90 for 9.0; 0 for other makes

  // The float types in which the driver declares less than IEEE 754's defaults.
  std::vector<Type> rounds_toward_zero;
  std::vector<Type> flushes_subnormals;

  bool unified_memory = false;
  std::vector<Cache> caches;
  uint64_t cache_bytes = 0;
  std::string cache_source = "driver";
  uint64_t driver_cache_bytes = 0;
  std::optional<TheoreticalPeaks> theoretical;
  Facts conditions;

  [[nodiscard]] bool is_host() const { return kind == Kind::serial || kind == Kind::openmp; }
  [[nodiscard]] bool is_cpu() const { return is_host() || kind == Kind::cpu_opencl; }
  [[nodiscard]] bool uses_host_memory() const { return is_cpu() || unified_memory; }
  [[nodiscard]] const std::string& shown_name() const { return board_name ? *board_name : name; }

  // The cache that sizes are chosen for. GPU drivers understate theirs, and a plan may not rest on a
  // measurement.
  [[nodiscard]] uint64_t planned_cache_bytes() const;

  // Whether the two may be one device. Ids do not count: they shift when a driver loses a device.
  [[nodiscard]] bool looks_like(const DeviceInfo& other) const;

  // Whether an item of --devices, in lower case, names this device.
  [[nodiscard]] bool matches(const std::string& item) const;

  // Whether the device's limits admit a work-group of this shape.
  [[nodiscard]] bool admits(const Extent& local) const;
};

// The devices that the items of --devices name, GPUs first and unusable ones last. No items: all of them.
std::vector<DeviceInfo> select_devices(const std::vector<DeviceInfo>& devices,
                                       const std::vector<std::string>& items);

}  // namespace clsweep
