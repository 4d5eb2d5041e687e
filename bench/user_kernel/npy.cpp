#include "user_kernel/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "model/errors.hpp"
#include "model/text.hpp"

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

// Copies scalars, undoing the other byte order and Fortran's memory order.
void copy_in_c_order(std::string_view data, bool swap, bool fortran, NpyArray& array) {
  const size_t width = size_of(array.numbers.format.scalar);
  array.numbers.bytes.resize(data.size());
  std::byte* out = array.numbers.bytes.data();
  if (!fortran) std::memcpy(out, data.data(), data.size());
  for (uint64_t to = 0; (fortran || swap) && to < array.numbers.count(); ++to) {
    if (fortran) {
      uint64_t from = 0;
      uint64_t rest = to;
      for (auto side = array.shape.rbegin(); side != array.shape.rend(); rest /= *side++)
        from = from * *side + rest % *side;
      std::memcpy(out + to * width, &data[from * width], width);
    }
    if (swap) std::reverse(out + to * width, out + (to + 1) * width);
  }
}

}  // namespace

NpyArray parse_npy(std::string_view contents, std::string_view file_name) {
  const auto refusal = [&](std::string_view why) {
    return UsageError(
        fmt::format("'{}' {}; save an array of integers or floats with numpy.save", file_name, why));
  };
  if (contents.size() < 12 || !contents.starts_with("\x93NUMPY")) throw refusal("is not a .npy file");
  if (contents[6] < 1 || contents[6] > 3) throw refusal("has an unknown .npy version");
  const size_t start = contents[6] == 1 ? 10 : 12;
  size_t length = 0;
  for (size_t at = start; at > 8; --at) length = length << 8 | static_cast<unsigned char>(contents[at - 1]);
  if (length > contents.size() - start) throw refusal("is cut short");
  const std::string header(contents.substr(start, length));

  const std::string type = field(header, "descr");
  const uint64_t bytes = type.size() == 3 ? to_unsigned(type.substr(2)).value_or(0) : 0;
  // A boolean is a byte that holds 0 or 1.
  const auto scalar = bytes > 0 ? type_with(type[1] == 'b' ? 'u' : type[1], bytes) : std::nullopt;
  if (!scalar) throw refusal(fmt::format("holds the type '{}'", type.substr(0, 40)));
  NpyArray array{.numbers = {.format = {*scalar}}};

  const std::string_view data = contents.substr(start + length);
  const std::string shape = field(header, "shape");
  const std::string order = field(header, "fortran_order");
  if (shape.empty() || (order != "True" && order != "False")) throw refusal("has a damaged header");
  auto needed = static_cast<double>(bytes);
  for (const std::string& side : split(shape)) {
    if (side.empty()) continue;
    array.shape.push_back(to_unsigned(side).value_or(0));
    needed *= static_cast<double>(array.shape.back());
  }
  if (needed == 0) throw refusal("holds no elements");
  if (needed != static_cast<double>(data.size())) {
    throw refusal(fmt::format("has {} bytes of data where its shape needs {}", data.size(), needed));
  }
  const bool swap = type[0] == (std::endian::native == std::endian::little ? '>' : '<');
  copy_in_c_order(data, swap, order == "True", array);
  return array;
}

}  // namespace clsweep
