#include "user_kernel/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "user_kernel/npy_types.hpp"

namespace clsweep {
namespace {

// The header is a Python dictionary. Returns the text of one value, without its quotes or brackets.
std::string field(std::string header, std::string_view key) {
  std::replace(header.begin(), header.end(), '"', '\'');
  const size_t colon = header.find(':', header.find(fmt::format("'{}'", key)));
  if (colon == std::string::npos) return {};
  const std::string rest = trim(header.substr(colon + 1));
  if (rest.starts_with('\'')) return rest.substr(1, rest.find('\'', 1) - 1);
  if (rest.starts_with('(')) return rest.substr(1, rest.find(')') - 1) + ",";
  return trim(rest.substr(0, rest.find_first_of(",}")));
}

// Reads the scalars in C order and in this machine's byte order.
class NpyReader {
 public:
  NpyReader(InputFile file, NpyHeader header) : file_(std::move(file)), header_(std::move(header)) {}

  void read(std::byte* out, uint64_t first, uint64_t count) {
    const uint64_t width = size_of(header_.type);
    if (!header_.fortran) {
      file_.read(header_.data_offset + first * width, {out, count * width});
    } else {
      // Neighbours lie far apart in such a file, so it is held in memory.
      std::call_once(loaded_, [&] { whole_ = file_.head(file_.size()); });
      for (uint64_t k = 0; k < count; ++k)
        std::memcpy(out + k * width, &whole_[header_.data_offset + fortran_index(first + k) * width], width);
    }
    for (uint64_t k = 0; header_.swapped && k < count; ++k)
      std::reverse(out + k * width, out + (k + 1) * width);
  }

 private:
  [[nodiscard]] uint64_t fortran_index(uint64_t scalar) const {
    const uint64_t parts = header_.parts();
    uint64_t element = 0;
    uint64_t rest = scalar / parts;
    for (auto side = header_.shape.rbegin(); side != header_.shape.rend(); rest /= *side++)
      element = element * *side + rest % *side;
    return element * parts + scalar % parts;
  }

  InputFile file_;
  NpyHeader header_;
  std::once_flag loaded_;
  std::string whole_;
};

NpyHeader raw_header(Type type, uint64_t file_bytes, std::string_view file_name) {
  if (file_bytes > max_buffer_bytes) {
    throw UsageError(fmt::format("'{}' holds {} bytes, above the limit of {}; save a smaller array",
                                 file_name, file_bytes, bytes_text(max_buffer_bytes)));
  }
  if (file_bytes == 0 || file_bytes % size_of(type) != 0) {
    throw UsageError(
        fmt::format("'{}' has {} bytes, which do not make whole {} values; a raw file holds values "
                    "of its buffer's own type",
                    file_name, file_bytes, info_of(type).opencl_name));
  }
  return {.type = type,
          .shape = {file_bytes / size_of(type)},
          .swapped = std::endian::native != std::endian::little,
          .is_raw = true};
}

}  // namespace

NpyHeader parse_npy_header(std::string_view head, uint64_t file_bytes, std::string_view file_name) {
  const auto refusal = [&](std::string_view why) {
    return UsageError(fmt::format("'{}' {}; save one array of numbers with numpy.save", file_name, why));
  };
  if (head.starts_with("PK")) throw refusal("is an archive, as numpy.savez writes them");
  if (head.size() < 12 || !head.starts_with("\x93NUMPY")) throw refusal("is not a .npy file");
  if (head[6] < 1 || head[6] > 3) throw refusal("has an unknown .npy version");
  const size_t start = head[6] == 1 ? 10 : 12;
  size_t length = 0;
  for (size_t at = start; at > 8; --at) length = length << 8 | static_cast<unsigned char>(head[at - 1]);
  if (length > head.size() - start) throw refusal("is cut short");
  std::string text(head.substr(start, length));

  NpyHeader header{.data_offset = start + length};
  if (const std::string type = field(text, "descr"); type.starts_with('[')) {
    const size_t list = text.find('[');
    std::string_view rest = std::string_view(text).substr(list);
    try {
      read_fields(rest, header);
    } catch (const std::invalid_argument& fault) {
      throw refusal(fault.what());
    }
    text.erase(list, text.size() - list - rest.size());  // a field may be called "shape"
  } else if (const auto plain = field_of_code(type)) {
    header.type = plain->type;
    header.is_complex = plain->count == 2;
    header.swapped = plain->swapped;
  } else {
    throw refusal(fmt::format("holds the type '{}', which OpenCL lacks", type.substr(0, 40)));
  }

  const std::string shape = field(text, "shape");
  const std::string order = field(text, "fortran_order");
  if (shape.empty() || (order != "True" && order != "False")) throw refusal("has a damaged header");
  header.fortran = order == "True";
  auto needed = static_cast<double>(size_of(header.type) * header.parts());
  for (const std::string& side : split(shape)) {
    if (side.empty()) continue;
    // Python 2 wrote 256L.
    header.shape.push_back(to_unsigned(side.substr(0, side.find('L'))).value_or(0));
    needed *= static_cast<double>(header.shape.back());
  }
  if (!(needed > 0)) throw refusal("holds no elements");
  if (needed > static_cast<double>(max_buffer_bytes)) {
    throw UsageError(fmt::format("'{}' holds {:.0f} bytes, above the limit of {}; save a smaller array",
                                 file_name, needed, bytes_text(max_buffer_bytes)));
  }
  if (const uint64_t data = file_bytes - header.data_offset; needed != static_cast<double>(data))
    throw refusal(fmt::format("has {} bytes of data where its shape needs {}", data, needed));
  return header;
}

bool is_raw_name(std::string_view name) { return name.starts_with("raw:") || lower(name).ends_with(".bin"); }

NpyFile::NpyFile(const std::string& name, Type raw_type)
    : path(name.substr(name.starts_with("raw:") ? 4 : 0)) {
  InputFile file(path);
  const std::string head = file.head(MiB);
  // numpy.save gives its header to a file of any name.
  const bool is_raw = path != name || (is_raw_name(name) && !head.starts_with("\x93NUMPY"));
  header = is_raw ? raw_header(raw_type, file.size(), path) : parse_npy_header(head, file.size(), path);
  numbers = {{header.type},
             header.scalars(),
             [reader = std::make_shared<NpyReader>(std::move(file), header)](void* out, uint64_t first,
                                                                             uint64_t count) {
               reader->read(static_cast<std::byte*>(out), first, count);
             }};
}

// Rows of four hold vectors of three with their padding.
uint64_t NpyFile::lanes_in_file(const VectorType& format) const {
  if (header.record_bytes > 0) {
    throw UsageError(
        fmt::format("'{}' holds records with named fields, and the argument is no struct; save one array of "
                    "numbers with numpy.save",
                    path));
  }
  return header.is_raw || (header.shape.size() > 1 && header.shape.back() == 4) ? format.stored_lanes()
                                                                                : format.lanes;
}

Numbers NpyFile::as(const VectorType& format) const {
  const bool pads = lanes_in_file(format) == 3;
  if (!pads && format.scalar == header.type) return {format, numbers.count, numbers.read};
  const auto read = [format, pads, from = numbers](void* out, uint64_t first, uint64_t count) {
    const auto place = [&](uint64_t index) { return std::min(pads ? index - index / 4 : index, from.count); };
    std::vector<Number> values = from.load(place(first), place(first + count) - place(first));
    values.push_back(0);
    const std::span scalars(static_cast<std::byte*>(out), count * size_of(format.scalar));
    for (uint64_t k = 0; k < count; ++k) {
      const bool is_padding = pads && (first + k) % 4 == 3;
      store_number(format.scalar, scalars, k, is_padding ? 0 : values[place(first + k) - place(first)]);
    }
  };
  return {format, pads ? ceil_div(numbers.count, 3) * 4 : numbers.count, read};
}

void NpyFile::require_fit(const VectorType& format) const {
  if (numbers.count % lanes_in_file(format) != 0) {
    throw UsageError(fmt::format("'{}' has {} values, which do not make whole vectors of {}", path,
                                 numbers.count, format.lanes));
  }
  constexpr uint64_t stretch = 16 * KiB;
  for (uint64_t first = 0; format.scalar != header.type && first < numbers.count; first += stretch) {
    const std::vector<Number> values = numbers.load(first, std::min(stretch, numbers.count - first));
    const auto misfit =
        std::find_if(values.begin(), values.end(), [&](Number value) { return !fits(format.scalar, value); });
    if (misfit == values.end()) continue;
    throw UsageError(fmt::format(
        "'{}' holds {} at index {}, which the argument's type cannot hold; save it in that type", path,
        static_cast<double>(*misfit), first + static_cast<uint64_t>(misfit - values.begin())));
  }
}

std::optional<Extent> NpyFile::shape_in(const VectorType& format) const {
  Extent shape = header.shape.empty() ? Extent{1} : header.shape;
  const uint64_t lanes = lanes_in_file(format);
  if (header.is_complex && lanes == 1) shape.push_back(1);
  if (header.is_complex) shape.back() *= 2;
  if (shape.back() % lanes != 0) return std::nullopt;
  shape.back() /= lanes;
  if (shape.size() > 1 && shape.back() == 1) shape.pop_back();
  return shape;
}

}  // namespace clsweep
