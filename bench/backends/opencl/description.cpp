#include "backends/opencl/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "model/text.hpp"

namespace clsweep::opencl {
namespace {

// Queries of extensions, which not every release of the headers has.
constexpr cl_device_info board_name_amd = 0x4038;
constexpr cl_device_info topology_amd = 0x4037;
constexpr cl_device_info half_fp_config_khr = 0x1033;
constexpr cl_device_info uuid_khr = 0x106A;
constexpr cl_device_info pci_bus_info_khr = 0x410F;
constexpr cl_device_info capability_major_nv = 0x4000;
constexpr cl_device_info capability_minor_nv = 0x4001;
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

// `otherwise` where the driver does not answer.
template <class Value>
Value value_of(const cl::Device& device, cl_device_info what, Value otherwise = {}) {
  Value value{};
  return clGetDeviceInfo(device(), what, sizeof value, &value, nullptr) == CL_SUCCESS ? value : otherwise;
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

std::optional<std::string> uuid_of(const cl::Device& device) {
  const auto uuid = value_of<std::array<cl_uchar, 16>>(device, uuid_khr);
  if (uuid == decltype(uuid){}) return std::nullopt;
  return fmt::format("{:02x}", fmt::join(uuid, ""));
}

std::optional<std::string> why_unusable(const cl::Device& device) {
  const auto denies = [&](cl_device_info what) {
    return value_of<cl_bool>(device, what, CL_TRUE) == CL_FALSE;
  };
  if (denies(CL_DEVICE_AVAILABLE)) return "The driver says that the device is not available.";
  if ((device.getInfo<CL_DEVICE_TYPE>() & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) == CL_DEVICE_TYPE_CUSTOM)
    return "It is a custom device, which need not run OpenCL C as the standard says.";
  if (denies(CL_DEVICE_COMPILER_AVAILABLE)) return "The driver has no compiler for the device.";
  if (denies(CL_DEVICE_ENDIAN_LITTLE) != (std::endian::native == std::endian::big))
    return "The device's byte order is not the host's.";
  return std::nullopt;
}

// Rounding is to nearest wherever that is offered. A type about which the driver says nothing gets no
// allowance.
void add_arithmetic(const cl::Device& device, DeviceInfo& info) {
  for (const auto& [type, what] : {std::pair<Type, cl_device_info>{Type::f32, CL_DEVICE_SINGLE_FP_CONFIG},
                                   {Type::f64, CL_DEVICE_DOUBLE_FP_CONFIG},
                                   {Type::f16, half_fp_config_khr}}) {
    const auto config = value_of<cl_device_fp_config>(device, what);
    if (config == 0) continue;
    if (type == Type::f64) info.fp64 = true;
    if ((config & (CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO)) == CL_FP_ROUND_TO_ZERO)
      info.rounds_toward_zero.push_back(type);
    if ((config & CL_FP_DENORM) == 0) info.flushes_subnormals.push_back(type);
  }
}

// Oclgrind sets every type bit, and runs on the CPU.
Kind kind_of(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return Kind::cpu_opencl;
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? Kind::gpu : Kind::accelerator;
}

std::vector<std::string> extensions_of(const cl::Device& device) {
  return split(text_of(clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS), ' ');
}

}  // namespace

bool lists_extension(const cl::Device& device, std::string_view name) {
  return contains(extensions_of(device), name);
}

Platform describe_platform(const cl::Platform& platform) {
  const auto text = [&](cl_platform_info what) { return text_of(clGetPlatformInfo, platform(), what); };
  return {text(CL_PLATFORM_NAME), text(CL_PLATFORM_VENDOR), text(CL_PLATFORM_VERSION)};
}

DeviceInfo describe_device(const cl::Device& device, const std::string& id, const Platform& platform) {
  const auto text = [&](cl_device_info what) { return text_of(clGetDeviceInfo, device(), what); };
  const auto extensions = extensions_of(device);
  // A driver may report all of a card's memory while it gives kernels 32-bit addresses.
  const uint64_t reach = value_of<cl_uint>(device, CL_DEVICE_ADDRESS_BITS) == 32 ? 4 * GiB : UINT64_MAX;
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
      .uuid = uuid_of(device),
      .unusable = why_unusable(device),
      .compute_units = std::clamp(value_of<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1U, 4096U),
      .clock_mhz = value_of<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY),
      .memory_bytes = std::min<uint64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(), reach),
      .max_alloc_bytes = std::min<uint64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), reach),
      .local_memory_bytes = value_of<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
      .constant_memory_bytes = value_of<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .max_work_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
      .max_work_item_sizes = {item_sizes.begin(), item_sizes.end()},
      .fp64 = contains(extensions, "cl_khr_fp64"),
      .fp16 = contains(extensions, "cl_khr_fp16"),
      .int64 = text(CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE" || contains(extensions, "cles_khr_int64"),
      .packed_dot = contains(extensions, "cl_khr_integer_dot_product"),
      .unified_memory = value_of<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
      .cache_bytes = value_of<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)};
  if (info.name.empty()) info.name = "unnamed device";
  if (const std::string board = text(board_name_amd); !board.empty()) info.board_name = board;
  info.driver_cache_bytes = info.cache_bytes;
  add_arithmetic(device, info);
  if (value_of<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE) {
    info.max_image_size = {value_of<size_t>(device, CL_DEVICE_IMAGE2D_MAX_WIDTH),
                           value_of<size_t>(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
  }
  if (contains(extensions, "cl_nv_device_attribute_query")) {
    info.compute_capability = uint64_t{10} * value_of<cl_uint>(device, capability_major_nv) +
                              value_of<cl_uint>(device, capability_minor_nv);
  }
  return info;
}

}  // namespace clsweep::opencl
