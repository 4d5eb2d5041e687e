#include "platform/topology.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwloc.h>
#include <omp.h>

#include <cstdlib>
#include <memory>

#include "model/text.hpp"
#include "platform/threads.hpp"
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

struct CpuName {
  std::string model;
  std::string vendor;
};

CpuName cpu_name(const Topology& topology) {
  std::vector<ArmCore> cores = machine::arm_cores();
  // hwloc has these numbers only for a package's first core, and in some releases not on 64-bit Arm.
  const uint64_t implementer =
      std::strtoull(package_info(topology, "CPUImplementer", "").c_str(), nullptr, 0);
  if (cores.empty() && implementer != 0)
    cores.push_back({implementer, std::strtoull(package_info(topology, "CPUPart", "").c_str(), nullptr, 0)});
  // An Arm kernel's own "model name" gives only the architecture, as in "ARMv7 Processor rev 3".
  const std::string model = package_info(topology, "CPUModel", "");
  if (!cores.empty() && (model.empty() || model.find(" Processor rev ") != std::string::npos))
    return {arm_model(cores), arm_vendor(cores[0])};
  const std::string name = model.empty() ? machine::board_model() : model;
  return {name.empty() ? "CPU" : name, package_info(topology, "CPUVendor", "")};
}

// The hardware threads that this process may use, the fastest first. None unless they are known to be
// unequal.
std::vector<unsigned> cpus_by_speed(const Topology& topology) {
  std::vector<unsigned> cpus;
  const Cores of_kind(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  const machine::Cpus allowed = machine::cpus_at_start();
  const int kinds = hwloc_cpukinds_get_nr(topology.get(), 0);
  for (int kind = kinds - 1; kinds > 1 && kind >= 0; --kind) {
    int rank = -1;
    hwloc_cpukinds_get_info(topology.get(), static_cast<unsigned>(kind), of_kind.get(), &rank, nullptr,
                            nullptr, 0);
    std::copy_if(allowed.begin(), allowed.end(), std::back_inserter(cpus),
                 [&](unsigned cpu) { return rank >= 0 && hwloc_bitmap_isset(of_kind.get(), cpu) != 0; });
  }
  return cpus;
}

// Of all usable cores, or of one hardware thread.
std::vector<Cache> data_caches(const Topology& topology, std::optional<unsigned> cpu) {
  std::vector<Cache> caches;
  for (const auto type : {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L4CACHE}) {
    Cache level;
    hwloc_obj_t cache = nullptr;
    while ((cache = hwloc_get_next_obj_by_type(topology.get(), type, cache)) != nullptr) {
      if (!cpu || hwloc_bitmap_isset(cache->cpuset, *cpu) != 0)
        level = {cache->attr->cache.depth, level.bytes + cache->attr->cache.size};
    }
    if (level.bytes > 0) caches.push_back(level);
  }
  return caches;
}

DeviceInfo host_device(const Topology& topology, Kind kind) {
  const std::vector<unsigned> by_speed = cpus_by_speed(topology);
  const unsigned fastest =
      by_speed.empty() ? hwloc_get_obj_by_type(topology.get(), HWLOC_OBJ_PU, 0)->os_index : by_speed[0];
  const CpuName name = cpu_name(topology);
  DeviceInfo device{
      .id = std::string(name_of(kind)),
      .kind = kind,
      .name = name.model,
      .vendor = name.vendor,
      .driver = fmt::format("C++ with {}-bit vectors", 8 * reference::vector_bytes()),
      .version = kind == Kind::openmp ? fmt::format("OpenMP {}", _OPENMP) : "C++20",
      .compute_units = kind == Kind::openmp ? usable_threads() : 1,
      .clock_mhz = machine::cpu_clock_mhz(fastest),
      .memory_bytes = machine::total_memory_bytes(),
      .max_alloc_bytes = machine::total_memory_bytes(),
      .fp64 = true,
      .unified_memory = true,
      .caches = data_caches(topology, kind == Kind::openmp ? std::nullopt : std::optional(fastest)),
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

uint64_t within_quota(uint64_t threads) {
  const auto quota = machine::container_cores();
  return std::max<uint64_t>(quota ? std::min(static_cast<uint64_t>(*quota), threads) : threads, 1);
}

uint64_t usable_threads() {
  return within_quota(static_cast<uint64_t>(std::min(omp_get_max_threads(), omp_get_thread_limit())));
}

machine::Cpus cores_of(const machine::Cpus& cpus) {
  static const std::map<unsigned, unsigned> core_of = [] {
    std::map<unsigned, unsigned> found;
    const Topology topology = whole_topology();
    hwloc_obj_t cpu = nullptr;
    while ((cpu = hwloc_get_next_obj_by_type(topology.get(), HWLOC_OBJ_PU, cpu)) != nullptr) {
      if (const auto* core = hwloc_get_ancestor_obj_by_type(topology.get(), HWLOC_OBJ_CORE, cpu))
        found[cpu->os_index] = static_cast<unsigned>(hwloc_bitmap_first(core->cpuset));
    }
    return found;
  }();
  machine::Cpus cores;
  for (const unsigned cpu : cpus) cores.insert(core_of.contains(cpu) ? core_of.at(cpu) : cpu);
  return cores;
}

void pin_thread(unsigned cpu) {
  static const Topology topology = whole_topology();
  const Cores place(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  hwloc_bitmap_only(place.get(), cpu);
  hwloc_set_cpubind(topology.get(), place.get(), HWLOC_CPUBIND_THREAD);
}

std::optional<std::string> places_by_speed() {
  if (!machine::openmp_can_pin()) return std::nullopt;
  const std::vector<unsigned> cpus = cpus_by_speed(usable_topology());
  return cpus.empty() ? std::nullopt : std::optional(fmt::format("{{{}}}", fmt::join(cpus, "},{")));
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
  Facts facts = {{"governor", machine::cpu_governor().value_or("unknown")},
                 {"numa_nodes", count(HWLOC_OBJ_NUMANODE)},
                 {"cores", count(HWLOC_OBJ_CORE)},
                 {"hardware_threads", count(HWLOC_OBJ_PU)},
                 {"thread_pinning", pinning_text()},
                 {"container_cores", "unlimited"},
                 {"container_memory_bytes", "unlimited"}};
  if (const auto load = machine::load_average()) facts["load_average"] = fmt::format("{}", *load);
  if (const auto cores = machine::container_cores()) facts["container_cores"] = fmt::format("{}", *cores);
  if (const auto bytes = machine::container_memory_bytes())
    facts["container_memory_bytes"] = std::to_string(*bytes);
  return facts;
}

void limit_default_threads() {
  omp_set_num_threads(static_cast<int>(usable_threads()));
  // With OMP_DYNAMIC, a team would shrink with the load average from one launch to the next.
  omp_set_dynamic(0);
}

void undo_openmp_pinning() {
  // LLVM's library pins only when it is first asked about the places.
  if (omp_get_proc_bind() != omp_proc_bind_false) omp_get_num_places();
  machine::unpin_thread();
}

}  // namespace clsweep
