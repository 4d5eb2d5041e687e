#include "platform/topology.hpp"

#include <fmt/format.h>
#include <hwloc.h>
#include <omp.h>

#include <cmath>
#include <memory>

#include "model/text.hpp"
#include "platform/machine.hpp"
#include "reference/simd.hpp"

namespace clsweep {
namespace {

using Topology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

using Cores = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Topology whole_topology() {
  hwloc_topology_t handle = nullptr;
  if (hwloc_topology_init(&handle) != 0) throw std::runtime_error("hwloc cannot start");
  Topology topology(handle, hwloc_topology_destroy);
  if (hwloc_topology_load(handle) != 0) throw std::runtime_error("hwloc cannot read this machine's topology");
  return topology;
}

// Only the part of the machine that this process may run on.
Topology usable_topology() {
  Topology topology = whole_topology();
  hwloc_topology_t handle = topology.get();
  const Cores usable(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (hwloc_get_cpubind(handle, usable.get(), HWLOC_CPUBIND_PROCESS) == 0) {
    hwloc_topology_restrict(handle, usable.get(), HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
  }
  return topology;
}

std::string package_info(const Topology& topology, const char* key, const char* otherwise) {
  for (const auto type : {HWLOC_OBJ_PACKAGE, HWLOC_OBJ_MACHINE}) {
    hwloc_obj_t object = hwloc_get_obj_by_type(topology.get(), type, 0);
    const char* value = object != nullptr ? hwloc_obj_get_info_by_name(object, key) : nullptr;
    if (value != nullptr) return printable(value);
  }
  return otherwise;
}

// For all usable cores, or for the first alone.
std::vector<Cache> data_caches(const Topology& topology, bool all_cores) {
  std::vector<Cache> caches;
  for (const auto type : {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L4CACHE}) {
    Cache level;
    hwloc_obj_t cache = nullptr;
    while ((cache = hwloc_get_next_obj_by_type(topology.get(), type, cache)) != nullptr) {
      level = {cache->attr->cache.depth, level.bytes + cache->attr->cache.size};
      if (!all_cores) break;
    }
    if (level.bytes > 0) caches.push_back(level);
  }
  return caches;
}

DeviceInfo host_device(const Topology& topology, Kind kind) {
  DeviceInfo device{.id = std::string(name_of(kind)),
                    .kind = kind,
                    .name = package_info(topology, "CPUModel", "CPU"),
                    .vendor = package_info(topology, "CPUVendor", ""),
                    .driver = fmt::format("C++ with {}-bit vectors", 8 * reference::vector_bytes()),
                    .version = kind == Kind::openmp ? fmt::format("OpenMP {}", _OPENMP) : "C++20",
                    .compute_units = kind == Kind::openmp ? usable_threads() : 1,
                    .clock_mhz = machine::cpu_clock_mhz(),
                    .memory_bytes = machine::total_memory_bytes(),
                    .max_alloc_bytes = machine::total_memory_bytes(),
                    .fp64 = true,
                    .unified_memory = true,
                    .caches = data_caches(topology, kind == Kind::openmp),
                    .cache_source = "hwloc"};
  // With many cores the private caches together can be the largest level.
  for (const Cache& cache : device.caches) device.cache_bytes = std::max(device.cache_bytes, cache.bytes);
  if (device.cache_bytes == 0) {
    device.cache_bytes = 64 * MiB;
    device.cache_source = "assumed";
  }
  return device;
}

}  // namespace

uint64_t usable_threads() {
  const int threads = std::min(omp_get_max_threads(), omp_get_thread_limit());
  const double quota = std::floor(machine::container_cores().value_or(threads));
  return static_cast<uint64_t>(std::clamp<double>(quota, 1, threads));
}

std::vector<DeviceInfo> host_devices() {
  const Topology topology = usable_topology();
  return {host_device(topology, Kind::openmp), host_device(topology, Kind::serial)};
}

Facts host_conditions() {
  const Topology topology = usable_topology();
  const auto count = [&](hwloc_obj_type_t type) {
    return std::to_string(hwloc_get_nbobjs_by_type(topology.get(), type));
  };
  const auto setting = [](const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return fmt::format("{}={}", name, printable(value != nullptr ? value : otherwise));
  };
  Facts facts = {
      {"governor", machine::cpu_governor().value_or("unknown")},
      {"load_average", fmt::format("{}", machine::load_average())},
      {"numa_nodes", count(HWLOC_OBJ_NUMANODE)},
      {"cores", count(HWLOC_OBJ_CORE)},
      {"hardware_threads", count(HWLOC_OBJ_PU)},
      {"thread_pinning", setting("OMP_PROC_BIND", "spread") + " " + setting("OMP_PLACES", "cores")},
      {"container_cores", "unlimited"},
      {"container_memory_bytes", "unlimited"}};
  if (const auto cores = machine::container_cores()) facts["container_cores"] = fmt::format("{}", *cores);
  if (const auto bytes = machine::container_memory_bytes())
    facts["container_memory_bytes"] = std::to_string(*bytes);
  return facts;
}

void limit_default_threads() { omp_set_num_threads(static_cast<int>(usable_threads())); }

void undo_openmp_pinning() {
  if (omp_get_proc_bind() == omp_proc_bind_false) return;
  const Cores cores(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(static_cast<size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) hwloc_bitmap_set(cores.get(), static_cast<unsigned>(id));
  }
  hwloc_set_cpubind(whole_topology().get(), cores.get(), HWLOC_CPUBIND_THREAD);
}

}  // namespace clsweep
