#include "backends/opencl/discovery.hpp"

#include <fmt/format.h>

#include <set>

#include "backends/opencl/api.hpp"
#include "model/text.hpp"
#include "sensors/nvml.hpp"

namespace clsweep::opencl {
namespace {

// Vendor queries, which not every release of the headers has.
constexpr cl_device_info board_name_amd = 0x4038;
constexpr cl_device_info topology_amd = 0x4037;
constexpr cl_device_info pci_bus_info_khr = 0x410F;
constexpr cl_device_info pci_bus_nv = 0x4008;
constexpr cl_device_info pci_slot_nv = 0x4009;
constexpr cl_device_info pci_domain_nv = 0x400A;

// Names come padded, with NULs, or not in UTF-8.
template <class Query, class Handle>
std::string text_of(Query query, Handle handle, cl_uint what) {
  size_t bytes = 0;
  if (query(handle, what, 0, nullptr, &bytes) != CL_SUCCESS || bytes > MiB) return {};
  std::string text(bytes, '\0');
  if (query(handle, what, bytes, text.data(), nullptr) != CL_SUCCESS) return {};
  return printable(text.substr(0, text.find('\0')));
}

// Zero where the driver does not answer.
template <class Value>
Value value_of(const cl::Device& device, cl_device_info what) {
  Value value{};
  return clGetDeviceInfo(device(), what, sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

std::optional<std::string> pci_address(const cl::Device& device, const std::vector<std::string>& extensions) {
  std::array<cl_uint, 4> address{};  // domain, bus, device, function
  if (contains(extensions, "cl_khr_pci_bus_info")) {
    address = value_of<decltype(address)>(device, pci_bus_info_khr);
  } else if (contains(extensions, "cl_nv_device_attribute_query")) {
    const auto slot = value_of<cl_uint>(device, pci_slot_nv);
    address = {value_of<cl_uint>(device, pci_domain_nv), value_of<cl_uint>(device, pci_bus_nv), slot >> 3,
               slot & 7};
  } else if (contains(extensions, "cl_amd_device_attribute_query")) {
    const auto topology = value_of<std::array<cl_uchar, 24>>(device, topology_amd);
    address = {0, topology[21], topology[22], topology[23]};
  }
  if (address == decltype(address){}) return std::nullopt;
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", address[0], address[1], address[2], address[3]);
}

// Oclgrind sets every type bit, and runs on the CPU.
Kind kind_of(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return Kind::cpu_opencl;
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? Kind::gpu : Kind::accelerator;
}

DeviceInfo describe_device(const cl::Device& device, const std::string& id, const Platform& platform) {
  const auto text = [&](cl_device_info what) { return text_of(clGetDeviceInfo, device(), what); };
  const auto extensions = split(text(CL_DEVICE_EXTENSIONS), ' ');
  const auto item_sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  DeviceInfo info{
      .id = id,
      .kind = kind_of(device.getInfo<CL_DEVICE_TYPE>()),
      .name = text(CL_DEVICE_NAME),
      .vendor = text(CL_DEVICE_VENDOR),
      .driver = text(CL_DRIVER_VERSION),
      .version = text(CL_DEVICE_VERSION),
      .platform = platform,
      .pci_address = pci_address(device, extensions),
      .compute_units = std::clamp(value_of<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1U, 4096U),
      .clock_mhz = value_of<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY),
      .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .max_alloc_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .local_memory_bytes = value_of<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
      .constant_memory_bytes = value_of<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .max_work_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
      .max_work_item_sizes = {item_sizes.begin(), item_sizes.end()},
      .fp64 = contains(extensions, "cl_khr_fp64"),
      .fp16 = contains(extensions, "cl_khr_fp16"),
      .unified_memory = value_of<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
      .cache_bytes = value_of<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)};
  if (info.name.empty()) info.name = "unnamed device";
  if (const std::string board = text(board_name_amd); !board.empty()) info.board_name = board;
  add_nvml_facts(info);
  return info;
}

void discover_all(const DiscoveryListener& listener) {
  // Two ICD files can name one driver, and a driver can list a device twice.
  std::set<const void*> seen;
  const std::vector<cl::Platform> platforms = all_platforms();
  for (size_t p = 0; p < platforms.size(); ++p) {
    const std::string place = fmt::format("cl{}", p);
    if (!seen.insert(platforms[p]()).second || !listener.enter(place)) continue;
    const auto text = [&](cl_platform_info what) { return text_of(clGetPlatformInfo, platforms[p](), what); };
    const Platform platform{text(CL_PLATFORM_NAME), text(CL_PLATFORM_VENDOR), text(CL_PLATFORM_VERSION)};
    listener.platform(place, platform);
    const std::vector<cl::Device> devices = devices_of(platforms[p]);
    for (size_t d = 0; d < devices.size(); ++d) {
      const std::string id = fmt::format("{}.{}", place, d);
      if (!seen.insert(devices[d]()).second || !listener.enter(id)) continue;
      listener.device(describe_device(devices[d], id, platform));
    }
  }
}

}  // namespace

void discover(const DiscoveryListener& listener) {
  guarded([&] { discover_all(listener); });
}

}  // namespace clsweep::opencl
